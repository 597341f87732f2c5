#pragma once
// What runs in the place of a hook or a driver.

#include "effects/git/hooks.hpp"
#include "effects/process/stand_in.hpp"

namespace grid::git {

/// What git has asked for.
struct Asked {
  const Repo& repo;
  fs::path folder;        // Where git works.
  Environment variables;  // As git has set them.
  fs::path scratch;       // For this run alone. The caller removes it.
  StandIns::Run run;
  std::string input;  // Unless git gives it.
};

/// Gives its exit status, which is 0 if that tree has no such hook. What it has staged, or written
/// in the message, is then in the repository.
Result<int> run_hook(const Asked& asked, const std::string& name, const Arguments& arguments);
/// The shell command of a filter or a merge driver, in the sandbox. See `fill_in` for `values`.
Result<int> run_driver(const Asked& asked, const std::string& command, const Arguments& values);

/// A place for one command's stand-ins or scratch files.
fs::path new_call_folder(const Repo& repo);

}  // namespace grid::git
