#include "effects/steps/warm/giving.hpp"

#include <algorithm>

#include "effects/context/confinement.hpp"
#include "effects/git/hooks/finding.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/platform/paths.hpp"
#include "effects/process/beneath.hpp"
#include "effects/steps/warm/inputs.hpp"
#include "effects/steps/warm/moving.hpp"

namespace grid::warm {
namespace {

/// Lists the products for as long as only some of them are in the tree.
constexpr const char* arriving_note = "arriving";

/// A commit may have a link where the source had a folder.
bool lies_in_a_real_folder(const fs::path& tree, const std::string& path) {
  const fs::path folder = (real_path(tree) / path).parent_path();
  return is_folder(folder) && real_path(folder) == folder;
}

bool fits(const WarmEntry& entry, const Target& target) {
  const auto has_room = [&](const std::string& path) {
    return lies_in_a_real_folder(target.folder, path) && !is_there(target.folder / path);
  };
  if (!target.home.empty() && entry_in_home(target.home).value_or(entry.id) != entry.id)
    return false;
  return std::all_of(entry.products.begin(), entry.products.end(), has_room) &&
         has_inputs(target.folder, entry.inputs);
}

Result<> move_into_place(const fs::path& from, const fs::path& to) {
  if (os::rename_unless_taken(from, to)) return {};
  return system_failure("move a warm tree's files to " + to.string());
}

/// One that has the entry already needs only the files that name a tree, such as those of
/// `pip install --user -e .`.
Result<> give_home(const WarmEntry& entry, const fs::path& copy, const fs::path& home) {
  if (!entry_in_home(home)) {
    remove_tree(home);
    GRID_TRY(replace_file(copy / home_part / home_use_note, entry.id));
    GRID_TRY(make_folder(home.parent_path()));
    return move_into_place(copy / home_part, home);
  }
  for (const fs::path path : entry.naming_source) {
    if (is_within(path, home_part))
      GRID_TRY(copy_beneath(copy / path, home, path.lexically_relative(home_part)));
  }
  return {};
}

Result<> give_hooks(const fs::path& copy, const fs::path& tree) {
  const fs::path adopted = git::adopted_hooks(git::git_folder_of(tree));
  for (const fs::path& hook : paths_in(copy / hooks_part)) {
    GRID_TRY(make_folder(adopted));
    GRID_TRY(copy_beneath(hook, adopted, hook.filename()));
  }
  return {};
}

Result<> give_copy(const WarmEntry& entry, const fs::path& copy, const Target& target) {
  const std::string tree = real_path(target.folder);
  for (const std::string& path : entry.naming_source)
    GRID_TRY(move_mentions(copy / path, entry.source, tree));
  GRID_TRY(replace_file(target.notes / arriving_note, git::join_with_nul(entry.products)));
  for (const std::string& path : entry.products)
    GRID_TRY(move_into_place(copy / tree_part / path, target.folder / path));
  if (!target.home.empty()) GRID_TRY(give_home(entry, copy, target.home));
  GRID_TRY(give_hooks(copy, target.folder));
  GRID_TRY(note_given(target));
  remove_file(target.notes / arriving_note);
  return {};
}

}  // namespace

Result<Gift> give(const EffectContext& context, const Target& target, const std::stop_token& stop) {
  Store& store = *context.workspace().warm;
  const std::optional<WarmEntry> entry = store.find(target.key);
  if (!entry) return Gift::no_entry;
  if (!fits(*entry, target)) return Gift::unfit;
  const Waits::Noted waiting = context.note_wait({"copying a warm tree"});
  const Result<fs::path> copy = store.take(target.key, *entry, stop);
  if (!copy) return copy.error().code == "spoiled" ? Gift::no_entry : Gift::unfit;
  const Result<> given = give_copy(*entry, *copy, target);
  store.discard(*copy);
  if (given) return Gift::given;
  complain("a tree is set up afresh: " + given.error().message);
  GRID_TRY(undo_unfinished_gift(context, target.folder));
  return Gift::unfit;
}

Result<> undo_unfinished_gift(const EffectContext& context, const fs::path& folder) {
  const fs::path note = GRID_TRY(git::notes_folder(context.repo(), folder)) / arriving_note;
  if (!is_there(note)) return {};
  for (const std::string& path : git::split_at_nul(GRID_TRY(read_file(note)))) {
    if (lies_in_a_real_folder(folder, path)) remove_tree(folder / path);
  }
  remove_file(note);
  return {};
}

}  // namespace grid::warm
