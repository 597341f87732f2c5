// Whether the programs that a project's commands name are there.

#include <fmt/core.h>

#include "effects/process/command.hpp"
#include "effects/recognizer/read/shell.hpp"
#include "effects/steps/try_out.hpp"
#include "effects/upkeep/checkup.hpp"
#include "events/support/text.hpp"
#include "rules/policy/options.hpp"
#include "rules/proof/runnable.hpp"

namespace grid {
namespace {

/// Empty unless it is plainly one that must be installed.
std::string installed_program_in(const recognizer::Argv& words) {
  static const auto leading = split("! { if then elif else do while until exec env time", ' ');
  static const auto built_in = split(
      ". : [ } alias break cd command continue done echo eval exit export false fi for getopts "
      "printf pwd read return set shift source test trap true type ulimit umask unset wait",
      ' ');
  for (const std::string& word : words) {
    if (contains(leading, word) || contains(word, '=')) continue;
    // What follows "2>&" comes as a command of its own.
    const bool is_a_name = word.find_first_of("$`*?<>~") == std::string::npos &&
                           !word.starts_with('-') && !parse_count(word);
    const bool is_of_the_tree = contains(word, '/') && !word.starts_with('/');
    return is_a_name && !is_of_the_tree && !contains(built_in, word) ? word : "";
  }
  return {};
}

std::string missing_program_in(const std::string& command, const std::string& path) {
  // These may find programs elsewhere, or do without one.
  for (const char* sign :
       {"PATH=", "activate", "source ", "||", "command -v", "case ", "()", "<<"}) {
    if (command.find(sign) != std::string::npos) return {};
  }
  for (const recognizer::Argv& words : recognizer::commands_in(command)) {
    if (!words.empty() && words.front() == ".") return {};
    std::string program = installed_program_in(words);
    if (!program.empty() && !find_program(program, path)) return program;
  }
  return {};
}

}  // namespace

Diagnosis examine_commands(const EffectContext& project, const std::string& name) {
  const Settings& settings = project.settings();
  const std::string subject = "commands of " + name;
  const std::optional<TrialResult> tried = last_try(project);
  const std::string lack = tried ? rules::why_cannot_run(*tried) : "";
  const bool is_remote = rules::names_a_runner(settings);

  std::vector<std::pair<std::string, std::optional<Blob>>> commands{
      {"setup_command", settings.setup_command},
      {"test_command", settings.test_command},
      {"deploy_command", settings.deploy_command},
      {"dev_server", settings.dev_server}};
  for (const Blob& check : settings.check_commands) commands.emplace_back("check_commands", check);
  for (const auto& [key, command] : commands) {
    const bool was_seen_to_run =
        tried && lack.empty() && key == "test_command" && settings.setup_command;
    if (!command || was_seen_to_run) continue;  // Set-up may provide its program.
    if (is_remote && key != "deploy_command") continue;
    const std::string program =
        missing_program_in(project.workspace().read(*command), project.environment().at("PATH"));
    if (program.empty()) continue;
    return {subject, Health::failed,
            fmt::format("{} needs `{}`, which is not on PATH", key, program),
            fmt::format("install it and run `gridctl init`, or change {} with `gridctl config set`",
                        key)};
  }
  if (!lack.empty()) {
    return {subject, Health::failed,
            fmt::format("the tests could not run at {}: {}", local_time(tried->at), lack),
            "mend that, and try them again with `gridctl init`"};
  }
  if (is_remote && !tried) return {subject, Health::ok, "`gridctl init` tries them on its runner"};
  return {subject, Health::ok,
          tried ? "they ran at " + local_time(tried->at) : "their programs are on PATH"};
}

}  // namespace grid
