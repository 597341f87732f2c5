#include "rules/proof/runnable.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/proof/reports.hpp"

namespace grid::rules {
namespace {

bool mentions(std::string_view line, std::string_view words) {
  return line.find(words) != std::string_view::npos;
}

/// As a shell, env or make names one that it cannot start.
std::string_view program_missed_in(std::string_view line) {
  const bool is_of_a_starter = line.starts_with("make") || mentions(line, "env: ");
  for (const std::string_view ending : {": not found", ": command not found", ": Command not found",
                                        ": No such file or directory"}) {
    if (!line.ends_with(ending) || (ending.starts_with(": No") && !is_of_a_starter)) continue;
    line.remove_suffix(ending.size());
    const std::size_t colon = line.rfind(": ");
    if (colon == std::string_view::npos) return {};
    line.remove_prefix(colon + 2);
    for (const std::string_view quote : {"'", "‘", "’"}) {
      if (line.starts_with(quote)) line.remove_prefix(quote.size());
      if (line.ends_with(quote)) line.remove_suffix(quote.size());
    }
    return line;
  }
  return {};
}

/// A script of the project's own may be what the card is to write.
bool is_installed_kind(std::string_view program) {
  return !contains(program, '/') || program.starts_with('/') || mentions(program, "bin/");
}

std::string lack_in(std::string_view line) {
  const std::string_view program = program_missed_in(line);
  if (!program.empty() && !contains(program, ' ') && is_installed_kind(program))
    return fmt::format("there is no program `{}`", program);

  // With "Error" it is an import of the tests' own, and not that of `python -m`.
  constexpr std::string_view no_module = ": No module named ";
  if (const auto at = line.find(no_module); at != line.npos && !mentions(line, "Error"))
    return fmt::format("Python has no module `{}`", line.substr(at + no_module.size()));

  constexpr std::pair<std::string_view, std::string_view> signs[] = {
      {"error: no such command", "cargo lacks that command"},
      {"rustup could not choose a version", "Rust has no toolchain"},
      {"toolchain not available", "Go lacks the toolchain that the project names"},
      {"JAVA_HOME is not set", "Java is missing"},
      {"JAVA_HOME environment variable is not defined", "Java is missing"},
      {"No .NET SDKs were found", "the .NET SDK is missing"},
      {"A compatible .NET SDK was not found", "the .NET SDK is missing"},
      {"could not be resolved", "their dependencies cannot be fetched"},
      {"Could not resolve all", "their dependencies cannot be fetched"},
      {"failed to download", "their dependencies cannot be fetched"},
      {"as a dependency of package", "their dependencies cannot be fetched"},
      {"Unable to load the service index", "their dependencies cannot be fetched"},
  };
  for (const auto& [sign, lack] : signs) {
    if (mentions(line, sign)) return std::string(lack);
  }
  return {};
}

}  // namespace

std::string why_cannot_run(const TrialResult& result) {
  if (result.ending == TrialEnding::not_set_up) return "set-up fails";
  if (result.ending == TrialEnding::timed_out)
    return fmt::format("they do not end within {} (test_timeout_seconds)",
                       format_duration(result.took));
  if (result.ending != TrialEnding::exited || is_green(result)) return {};
  if (!tests_in(result.report, &Test::ran).empty()) return {};
  constexpr std::size_t last_lines = 30;
  const std::vector<std::string_view> lines = lines_of(result.output);
  // The first is the command.
  for (std::size_t at = lines.size(); at > 1 && lines.size() - at < last_lines; --at) {
    if (std::string lack = lack_in(trim(lines[at - 1])); !lack.empty()) return lack;
  }
  return {};
}

Pending<Outcome> try_base(const std::string& command, const std::string& base,
                          const Trials& trials) {
  return trials.outcome_of({.purpose = Purpose::base_tests,
                            .command = command,
                            .commit = base,
                            .tree_use = TreeUse::fresh});
}

}  // namespace grid::rules
