#include "effects/settings/monorepo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "effects/git/call.hpp"
#include "effects/git/inspect.hpp"
#include "effects/recognizer/read/paths.hpp"
#include "effects/recognizer/read/shell.hpp"
#include "effects/recognizer/read/words.hpp"
#include "effects/settings/detect.hpp"
#include "effects/settings/project_tree.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using Folders = std::vector<std::string>;

/// Testing only some of them would pass for testing all.
constexpr std::size_t most_tested_projects = 12;

constexpr std::string_view manifest_names =
    "package.json pyproject.toml setup.py setup.cfg Pipfile requirements.txt pytest.ini tox.ini "
    "Cargo.toml go.mod Gemfile composer.json CMakeLists.txt Makefile pom.xml build.gradle "
    "build.gradle.kts settings.gradle settings.gradle.kts *.sln *.slnx *.csproj *.fsproj *.vbproj "
    "mix.exs deno.json Package.swift pubspec.yaml build.sbt";

/// In every form, none of the command runs if the folder is gone.
std::string run_in_folder(const std::string& folder, const std::string& command) {
  static const recognizer::Pattern has_loose_parts = R"([;\n]|\|\||[^&<>]&[^&])";
  return fmt::format("cd {} {} {}", shell_quoted(folder.starts_with('-') ? "./" + folder : folder),
                     has_loose_parts.found_in(command) ? "|| exit;" : "&&", command);
}

bool may_be_a_product(const std::string& folder) {
  static const recognizer::Words asides =
      "example examples sample samples demo demos doc docs template templates bench benchmark "
      "benchmarks e2e";
  const std::string inside = folder + "/";
  const bool is_hidden = folder.starts_with('.') || folder.find("/.") != std::string::npos;
  return std::count(inside.begin(), inside.end(), '/') <= 2 && !is_hidden &&
         !asides.has_folder_of(inside) && !recognizer::is_vendored(inside) &&
         !recognizer::is_sample(inside);
}

/// The innermost of `projects` that is or holds `folder`. Empty if there is none.
std::string project_around(std::string_view folder, const Folders& projects) {
  while (!folder.empty() && !contains(projects, folder)) folder = recognizer::folder_of(folder);
  return std::string(folder);
}

/// From the top of the checkout that holds it, which may be a linked worktree. Empty if that is
/// not of this repository.
std::string place_in_checkout(const git::Repo& repo, const fs::path& folder) {
  if (git::find_root(folder) != repo.root) return {};
  const fs::path real = real_path(folder);
  fs::path top = real;
  while (top.has_relative_path() && !is_there(top / ".git")) top = top.parent_path();
  return top == real ? fs::path() : real.lexically_relative(top);
}

/// A bare word such as "test" is none, though a folder may be called so.
std::vector<std::string> relative_paths_in(const std::string& command) {
  static const recognizer::Words before_a_folder = "cd -C --prefix --directory --cwd --dir";
  std::vector<std::string> paths;
  for (const recognizer::Argv& argv : recognizer::commands_in(command)) {
    for (std::size_t at = 0; at < argv.size(); ++at) {
      const std::string word = argv[at].substr(argv[at].find('=') + 1);
      const bool is_a_path = word.find_first_of("./") != std::string::npos ||
                             (at > 0 && before_a_folder.has(argv[at - 1]));
      if (is_a_path && !word.starts_with('/')) paths.push_back(word);
    }
  }
  return paths;
}

bool speaks_of_the_root(const settings::Tree& project, const std::string& command) {
  static const recognizer::Pattern says_so =
      R"(--workspaces?\b|--show-toplevel|^\s*cd +["']?[/~$])";
  static const recognizer::Pattern runs_make = R"(^\s*make\b)";
  return says_so.found_in(command) || (runs_make.found_in(command) && project.makefile().empty());
}

/// The first of `folders` from which the most of the command's paths lead somewhere.
std::string likeliest_folder(const fs::path& root, const Folders& folders,
                             const std::string& command) {
  const std::vector<std::string> paths = relative_paths_in(command);
  const auto found_from = [&](const std::string& folder) {
    return std::count_if(paths.begin(), paths.end(),
                         [&](const std::string& path) { return is_there(root / folder / path); });
  };
  return *std::max_element(folders.begin(), folders.end(), [&](const auto& one, const auto& other) {
    return found_from(one) < found_from(other);
  });
}

}  // namespace

Result<Folders> project_folders(const git::Repo& repo, const fs::path& checkout) {
  git::Arguments listing{"ls-files", "-z", "--"};
  for (const std::string_view name : split(manifest_names, ' '))
    listing.push_back(fmt::format("*/{}", name));
  std::set<std::string> folders;
  for (const std::string& manifest : GRID_TRY(git::read_paths(repo, checkout, listing)))
    folders.emplace(recognizer::folder_of(manifest));
  return Folders(folders.begin(), folders.end());
}

Result<std::string> detect_tests_of(const git::Repo& repo) {
  if (std::string own = detect_test_command(repo.root); !own.empty()) return own;
  Folders tested;
  std::vector<std::string> commands;
  for (const std::string& folder : GRID_TRY(project_folders(repo, repo.root))) {
    if (!may_be_a_product(folder) || !project_around(folder, tested).empty()) continue;
    const std::string command = detect_test_command(repo.root, folder);
    if (command.empty() || !check_utf8(folder, "a folder")) continue;
    if (tested.size() == most_tested_projects) return "";
    tested.push_back(folder);
    commands.push_back(run_in_folder(folder, command));
  }
  if (commands.size() < 2) return join(commands, "");
  // All of them run, or a test that already fails in one would hide the others'.
  for (std::string& command : commands) command = fmt::format("({}) || failed=1; ", command);
  return fmt::format("failed=0; {}exit $failed", join(commands, ""));
}

Result<std::string> detect_setup_for(const git::Repo& repo, const std::string& test_command) {
  std::vector<std::string> steps;
  if (std::string own = detect_setup_command(repo.root); !own.empty()) steps.push_back(own);
  std::set<std::string> entered;
  for (const recognizer::PlacedCommand& command : recognizer::commands_from("", test_command)) {
    if (!command.folder.empty()) entered.insert(command.folder);
  }
  if (entered.empty()) return join(steps, "");

  const Folders projects = GRID_TRY(project_folders(repo, repo.root));
  std::set<std::string> needed;
  for (const std::string& folder : entered) needed.insert(project_around(folder, projects));
  needed.erase("");
  for (const std::string& folder : needed) {
    const std::string command = detect_setup_command(repo.root, folder);
    if (!command.empty()) steps.push_back("(" + run_in_folder(folder, command) + ")");
  }
  return join(steps, " && ");
}

Result<std::string> as_run_from_root(const git::Repo& repo, const fs::path& folder,
                                     const std::string& command) {
  const std::string here = place_in_checkout(repo, folder);
  if (here.empty() || trim(command).empty()) return command;
  const std::string project = project_around(here, GRID_TRY(project_folders(repo, repo.root)));
  const bool means_root = speaks_of_the_root(settings::Tree(repo.root, project), command);
  Folders candidates{means_root ? "" : project};
  // No worktree would have a folder that git does not track.
  const git::Arguments tracked{"--literal-pathspecs", "ls-files", "--", here};
  if (!GRID_TRY(git::read(repo, repo.root, tracked)).empty()) candidates.push_back(here);
  candidates.emplace_back();
  const std::string meant = likeliest_folder(repo.root, candidates, command);
  return meant.empty() ? command : run_in_folder(meant, command);
}

}  // namespace grid
