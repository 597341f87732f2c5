#include "effects/git/parts/refs.hpp"

#include <fmt/core.h>

#include "effects/git/own_state/parts.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/process/beneath.hpp"

namespace grid::git {
namespace {

/// A folder with more loose refs than this is lent read-only, since copying would take too long.
constexpr int most_copied = 100;

bool is_left_out(std::string_view ref) {
  return ref == "refs/stash" || ref == "refs/grid" || ref.starts_with("refs/grid/");
}

bool is_crowded(const fs::path& folder) {
  int count = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    if (++count > most_copied) return true;
  }
  return false;
}

/// `own` is the ref that HEAD names, which must stay writable.
Result<> copy_loose(const Copying& copying, const fs::path& inner, const fs::path& own) {
  GRID_TRY(make_folder(copying.copy / inner));
  if (inner != "refs" && !is_within(own, inner) && is_crowded(copying.common / inner)) {
    copying.state.mounts.push_back(
        {copying.git_folder / inner, sandbox::Use::read, copying.common / inner});
    return {};
  }
  for (const fs::path& path : paths_in(copying.common / inner)) {
    const fs::path ref = inner / path.filename();
    if (is_left_out(ref.native()) || ref.extension() == ".lock") continue;
    if (kind_of_file(path) == fs::file_type::directory) {
      GRID_TRY(copy_loose(copying, ref, own));
    } else if (const Result<std::string> text = read_file(path)) {  // Else it was just packed.
      GRID_TRY(replace_file(copying.copy / ref, *text));
    }
  }
  return {};
}

/// The lines are in order, so those that hold `mark` are neighbours.
void erase_lines(std::string& text, std::string_view mark) {
  const std::size_t found = text.find(mark);
  if (found == std::string::npos) return;
  const std::size_t start = text.rfind('\n', found) + 1;
  std::size_t end = start;
  while (end < text.size()) {
    const std::size_t next = std::min(text.find('\n', end), text.size() - 1) + 1;
    const std::string_view line = std::string_view(text).substr(end, next - end);
    if (!line.starts_with('^') && line.find(mark) == line.npos) break;
    end = next;
  }
  text.erase(start, end - start);
}

/// Only git can read a reftable. The copy keeps its refs in files all the same.
Result<std::string> packed_by_git(const Copying& copying) {
  const auto ask_git = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), {"--git-dir=.", "--work-tree=."});
    return read(without_hook_context(copying.repo), copying.git_folder, arguments);
  };
  const std::string branch = head_branch(copying.repo, copying.git_folder);
  GRID_TRY(make_folder(copying.copy / "refs"));
  GRID_TRY(replace_file(copying.copy / "HEAD", branch.empty()
                                                   ? GRID_TRY(ask_git({"rev-parse", "HEAD"}))
                                                   : fmt::format("ref: {}\n", branch_ref(branch))));
  return ask_git({"for-each-ref", "--format=%(objectname) %(refname)"});
}

/// Loose ones first: git writes a ref to the packed file before it removes the loose one.
Result<std::string> copy_unpacked(const Copying& copying) {
  GRID_TRY(copy_beneath(copying.git_folder / "HEAD", copying.copy, "HEAD"));
  GRID_TRY(copy_loose(copying, "refs", branch_ref(head_branch(copying.repo, copying.git_folder))));
  return read_file(copying.common / "packed-refs").value_or("");
}

}  // namespace

Result<> copy_refs(const Copying& copying) {
  std::string packed = GRID_TRY(is_there(copying.common / "reftable") ? packed_by_git(copying)
                                                                      : copy_unpacked(copying));
  erase_lines(packed, " refs/stash\n");
  erase_lines(packed, " refs/grid/");
  return replace_file(copying.copy / "packed-refs", packed);
}

}  // namespace grid::git
