#include "effects/git/git.hpp"

#include <fmt/core.h>

#include "effects/git/call.hpp"
#include "effects/git/hooks/diverting.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr std::size_t quoted_bytes = 8 * limits::kib;

constexpr const char* fixed_settings[] = {
    // The supervisor would end these half way, with all else that outlives a command.
    "gc.auto=0",
    "maintenance.auto=false",
    "core.fsmonitor=false",
    // The log names commits, so they must survive a power cut as it does.
    "core.fsync=objects,reference",
    "core.fsyncMethod=batch",
    // These would change what a command sees or does.
    "core.ignoreStat=false",
    "core.quotePath=false",
    "color.ui=false",
    "rerere.enabled=false",
    "submodule.recurse=false",
};

// They would point git at another repository, or change how it reads its arguments.
constexpr const char* dropped_variables[] = {
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GPG_TTY",
};

Environment environment_for(const Repo& repo, const Call& call) {
  Environment environment = repo.environment;
  for (const char* name : dropped_variables) environment.erase(name);
  environment["GIT_TERMINAL_PROMPT"] = "0";
  environment["GIT_ASKPASS"] = "";
  environment["SSH_ASKPASS_REQUIRE"] = "never";
  environment["GCM_INTERACTIVE"] = "never";
  environment["GIT_EDITOR"] = ":";
  environment["LANGUAGE"] = "en";  // Unlike LC_ALL, it leaves hooks their character set.

  std::error_code missing;
  environment["GIT_CEILING_DIRECTORIES"] = fs::canonical(call.folder, missing).parent_path();
  for (const auto& [name, value] : call.variables) environment[name] = value;
  return environment;
}

Program program_for(const Repo& repo, const Call& call, Arguments argv) {
  for (const char* setting : fixed_settings) argv.insert(argv.end(), {"-c", setting});
  argv.insert(argv.end(), call.arguments.begin(), call.arguments.end());
  return {.argv = std::move(argv),
          .folder = call.folder,
          .environment = environment_for(repo, call),
          .input = call.input,
          .deadline = repo.timeout};
}

Result<Finished> try_query(const Repo& repo, const Call& call) {
  Program git = program_for(repo, call, {"git", "--no-pager", "--no-optional-locks"});
  return repo.hooks ? run_diverted(repo, std::move(git), Command::reads) : run_to_end(git);
}

/// The first argument that is not one of git's own options.
std::string command_in(const Arguments& arguments) {
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at] == "-c") {
      ++at;
    } else if (!arguments[at].starts_with('-')) {
      return arguments[at];
    }
  }
  return {};
}

}  // namespace

Result<Finished> try_read(const Repo& repo, const fs::path& folder, const Arguments& arguments) {
  return try_query(repo, {folder, arguments});
}

Result<std::string> read(const Repo& repo, const fs::path& folder, const Arguments& arguments) {
  return query(repo, {folder, arguments});
}

Result<std::string> query(const Repo& repo, const Call& call) {
  Finished finished = GRID_TRY(try_query(repo, call));
  if (!finished.ok()) return git_failure(repo, call.arguments, finished);
  if (finished.truncated) {
    return failed("git_output_too_long",
                  fmt::format("git {} printed more than {} MiB", command_in(call.arguments),
                              limits::output_bytes / limits::mib),
                  "add generated files to .gitignore");
  }
  return std::move(finished.out);
}

Result<std::string> read_line(const Repo& repo, const fs::path& folder,
                              const Arguments& arguments) {
  return std::string(trim(GRID_TRY(read(repo, folder, arguments))));
}

Result<Paths> read_paths(const Repo& repo, const fs::path& folder, const Arguments& arguments) {
  return split_at_nul(GRID_TRY(read(repo, folder, arguments)));
}

Result<bool> ask(const Repo& repo, const fs::path& folder, const Arguments& arguments) {
  const Finished finished = GRID_TRY(try_read(repo, folder, arguments));
  if (finished.timed_out || finished.status > 1) return git_failure(repo, arguments, finished);
  return finished.ok();
}

Result<Finished> try_change(const Repo& repo, const Call& call) {
  Program git = program_for(repo, call, {"git", "--no-pager"});
  if (repo.hooks)
    return run_diverted(repo, std::move(git),
                        call.has_final_message ? Command::commits_as_worded : Command::writes);
  return run_guarded(git, repo.lock);
}

Result<std::string> change(const Repo& repo, const Call& call) {
  const Finished finished = GRID_TRY(try_change(repo, call));
  if (!finished.ok()) return git_failure(repo, call.arguments, finished);
  return std::string(trim(finished.out));
}

Call without_hooks(Call call) {
  call.arguments.insert(call.arguments.begin(), {"-c", "core.hooksPath=/dev/null"});
  return call;
}

Repo without_hook_context(Repo repo) {
  repo.hooks.reset();
  return repo;
}

std::string complaint_of(const Finished& finished) {
  const std::string_view said = trim(finished.err.empty() ? finished.out : finished.err);
  if (said.empty()) return "it printed nothing";
  return printable(tail_of(without_colours(said), quoted_bytes));
}

Failure git_failure(const Repo& repo, const Arguments& arguments, const Finished& finished) {
  const std::string command = command_in(arguments);
  if (finished.timed_out) {
    return failed("git_timeout",
                  fmt::format("git {} did not end within {}: {}", command,
                              format_duration(repo.timeout), complaint_of(finished)),
                  "see whether a hook or the signing program waits for a person");
  }
  return failed("git_failed", fmt::format("git {} failed: {}", command, complaint_of(finished)));
}

Paths split_at_nul(std::string_view text) {
  Paths paths;
  for (const std::string_view part : split(text, '\0')) {
    if (!part.empty()) paths.emplace_back(part);
  }
  return paths;
}

std::string join_with_nul(const Paths& paths) {
  std::string text;
  for (const std::string& path : paths) text.append(path).push_back('\0');
  return text;
}

}  // namespace grid::git
