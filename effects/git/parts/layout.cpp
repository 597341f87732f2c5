#include "effects/git/parts/layout.hpp"

#include <algorithm>
#include <thread>

#include "effects/git/inspect.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr std::string_view heads = "refs/heads/";

/// One of the [core] settings that git itself writes when it makes a repository.
std::string core_setting(const fs::path& common, std::string_view name) {
  const std::string config = read_file(common / "config").value_or("");
  bool in_core = false;
  for (std::string_view line : lines_of(config)) {
    line = trim(line);
    if (line.starts_with('[')) in_core = line == "[core]";
    const auto equals = line.find('=');
    if (in_core && equals != std::string_view::npos && trim(line.substr(0, equals)) == name) {
      return std::string(trim(line.substr(equals + 1)));
    }
  }
  return {};
}

bool is_bare(const fs::path& common) {
  return core_setting(common, "bare") == "true";
}

/// Empty if there is none, or if the git folder was put elsewhere and does not name it.
fs::path main_checkout(const fs::path& common) {
  if (is_bare(common)) return {};
  const std::string named = core_setting(common, "worktree");
  const fs::path checkout = named.empty() ? common.parent_path() : real_path(common / named);
  return git_folder_of(checkout) == common ? checkout : fs::path();
}

Failure no_repository(const fs::path& folder) {
  return bad_input("not_a_repository", folder.string() + " is not in a git repository",
                   "go to your project's folder, or run `git init` and make a first commit");
}

std::optional<Registration> registration_in(const fs::path& git_folder) {
  const std::string link = line_in(git_folder / "gitdir");
  if (link.empty()) return std::nullopt;
  // The last part is not resolved: a link put in a worktree's place is not that worktree.
  const fs::path path = (git_folder / link).lexically_normal().parent_path();
  return Registration{real_path(git_folder), real_path(path.parent_path()) / path.filename()};
}

/// An operation that has taken HEAD off the branch and will move it or come back to it.
std::string operation_away_from(const fs::path& git_folder, const std::string& branch) {
  const std::string ref = std::string(heads) + branch;
  const std::string also_moved = line_in(git_folder / "rebase-merge/update-refs");
  if (line_in(git_folder / "rebase-merge/head-name") == ref ||
      line_in(git_folder / "rebase-apply/head-name") == ref ||
      contains(lines_of(also_moved), ref)) {
    return "rebase";
  }
  return line_in(git_folder / "BISECT_START") == branch ? "bisect" : "";
}

}  // namespace

std::string line_in(const fs::path& file) {
  std::string text = read_file(file).value_or("");
  while (text.ends_with('\n') || text.ends_with('\r')) text.pop_back();
  return text;
}

std::string ref_in_reftable(const Repo& repo, const fs::path& git_folder, const std::string& name) {
  if (!is_there(git_folder / "reftable")) return {};
  const Arguments arguments = {"--git-dir=.", "--work-tree=.", "show-ref",
                               "--verify",    "--hash",        name};
  return read_line(without_hook_context(repo), git_folder, arguments).value_or("");
}

bool has_mark(const Repo& repo, const fs::path& git_folder, const std::string& mark) {
  const bool is_a_ref = mark == "CHERRY_PICK_HEAD" || mark == "REVERT_HEAD";
  return is_there(git_folder / mark) ||
         (is_a_ref && !ref_in_reftable(repo, git_folder, mark).empty());
}

std::string operation_in(const Repo& repo, const fs::path& git_folder) {
  constexpr std::pair<const char*, const char*> marks[] = {
      {"rebase-apply/applying", "`git am`"},
      {"rebase-merge", "rebase"},
      {"rebase-apply", "rebase"},
      {"REVERT_HEAD", "revert"},
      {"CHERRY_PICK_HEAD", "cherry-pick"},
      {"BISECT_START", "bisect"},
      {"sequencer", "cherry-pick or revert"},
      {"MERGE_HEAD", "merge"},  // Last, so that "merge" means that there is no other.
  };
  for (const auto& [mark, operation] : marks) {
    if (has_mark(repo, git_folder, mark)) return operation;
  }
  return {};
}

fs::path git_folder_of(const fs::path& checkout) {
  constexpr std::string_view pointer = "gitdir: ";
  fs::path folder = checkout / ".git";
  if (const std::string link = line_in(folder); link.starts_with(pointer)) {
    folder = checkout / link.substr(pointer.size());
  }
  return is_there(folder / "HEAD") ? real_path(folder) : fs::path();
}

fs::path common_folder_of(const fs::path& git_folder) {
  const std::string link = line_in(git_folder / "commondir");
  return link.empty() ? git_folder : real_path(git_folder / link);
}

Result<fs::path> common_folder(const Repo& repo) {
  const fs::path git_folder = git_folder_of(repo.root);
  if (git_folder.empty()) return no_repository(repo.root);
  return common_folder_of(git_folder);
}

Result<fs::path> find_root(const fs::path& folder) {
  for (fs::path at = real_path(folder);; at = at.parent_path()) {
    const fs::path git_folder = git_folder_of(at);
    if (!git_folder.empty()) {
      const fs::path common = common_folder_of(git_folder);
      const fs::path main = common == git_folder ? at : main_checkout(common);
      return main.empty() ? at : main;
    }
    // A link that leads nowhere must not make this part of some repository further up.
    const bool dangles = kind_of_file(at / ".git") == fs::file_type::regular;
    if (dangles || at == at.parent_path()) return no_repository(folder);
  }
}

Result<std::vector<Registration>> linked_worktrees(const Repo& repo) {
  std::vector<Registration> found;
  for (const fs::path& git_folder : paths_in(GRID_TRY(common_folder(repo)) / "worktrees")) {
    if (auto registration = registration_in(git_folder)) found.push_back(std::move(*registration));
  }
  return found;
}

Result<std::vector<Registration>> linked_worktrees_at(const Repo& repo, const fs::path& path) {
  const fs::path named = git_folder_of(path);
  if (named.parent_path() == GRID_TRY(common_folder(repo)) / "worktrees") {
    const std::optional<Registration> own = registration_in(named);
    if (own && own->path == path) return std::vector{*own};
  }
  std::vector<Registration> found = GRID_TRY(linked_worktrees(repo));
  std::erase_if(found, [&](const Registration& other) { return other.path != path; });
  return found;
}

std::string head_branch(const Repo& repo, const fs::path& git_folder) {
  constexpr std::string_view symbolic = "ref: ";
  std::string head = line_in(git_folder / "HEAD");
  if (!head.starts_with(symbolic)) return {};
  head.erase(0, symbolic.size());
  if (head == "refs/heads/.invalid") {  // The refs are in a reftable, which only git can read.
    head = read_line(repo, git_folder, {"--git-dir=.", "symbolic-ref", "HEAD"}).value_or("");
  }
  return head.starts_with(heads) ? head.substr(heads.size()) : "";
}

Result<std::vector<BranchUse>> uses_of(const Repo& repo, const std::string& branch) {
  const fs::path common = GRID_TRY(common_folder(repo));
  std::vector<Registration> checkouts = GRID_TRY(linked_worktrees(repo));
  if (git_folder_of(repo.root) == common) {
    checkouts.push_back({common, repo.root});
  } else if (!is_bare(common)) {
    checkouts.push_back({common, main_checkout(common)});
  }

  std::vector<BranchUse> uses;
  for (const Registration& checkout : checkouts) {
    const std::string away = operation_away_from(checkout.git_folder, branch);
    if (!away.empty()) {
      uses.push_back({checkout, away});
    } else if (head_branch(repo, checkout.git_folder) == branch) {
      uses.push_back({checkout, operation_in(repo, checkout.git_folder)});
    }
  }
  return uses;
}

bool clear_stale_lock(const fs::path& lock) {
  using Clock = fs::file_time_type::clock;
  constexpr auto patience = std::chrono::seconds(5);
  std::error_code gone;
  const auto written = fs::last_write_time(lock, gone);
  if (gone) return false;

  const auto deadline = std::min(written, Clock::now()) + patience;
  while (Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (!is_there(lock)) return true;
  }
  fs::remove(lock, gone);
  return true;
}

}  // namespace grid::git
