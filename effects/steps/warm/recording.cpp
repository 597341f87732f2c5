#include "effects/steps/warm/recording.hpp"

#include <algorithm>

#include "effects/context/confinement.hpp"
#include "effects/git/hooks/finding.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/process/beneath.hpp"
#include "events/support/digest.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::warm {
namespace {

Failure not_kept(std::string why) {
  return failed("not_kept", std::move(why));
}

/// Beside what programs wrote, a home has the layers' work folders and the user's npm settings.
Paths stores_in(const fs::path& home) {
  Paths names = names_in(home);
  for (const char* own : {"work", "npmrc", home_use_note}) std::erase(names, own);
  return names;
}

Result<> require_for_any_card(const fs::path& tree, const std::vector<SetUpInput>& inputs) {
  for (const SetUpInput& input : inputs) {
    if (is_for_one_card(read_beneath(tree, input.path, limits::mib).value_or("")))
      return not_kept(input.path + " uses the card's number");
  }
  return {};
}

/// Grid itself makes that folder, for a layer over the user's Python environment.
bool has_made_something(const Paths& products) {
  return std::any_of(products.begin(), products.end(),
                     [](const std::string& path) { return !is_within(path, ".grid"); });
}

}  // namespace

bool can_record(const EffectContext& context, const Target& target) {
  if (context.workspace().warm->standing_of(target.key) == Store::Standing::banned) return false;
  return target.home.empty() || !entry_in_home(target.home);
}

Recording::Recording(const EffectContext& context, Target target)
    : context_(context),
      target_(std::move(target)),
      before_(list_tree(target_.folder)),
      copied_in_(digest_of_copied_in()),
      replaced_(id_in_store()) {
  if (!target_.home.empty()) remove_tree(target_.home);  // What git's hooks have left.
}

void Recording::watch() {
  if (before_) watch_.emplace(target_.folder, *before_);
}

void Recording::end_watch() {
  if (watch_) watch_->end();
}

Result<> Recording::keep(const std::stop_token& stop) {
  if (!watch_) return not_kept("it was not watched");
  if (const std::string id = id_in_store(); !id.empty() && id != replaced_)
    return {};  // Another card was quicker.
  WarmEntry entry{.id = hex(random_bytes(16)), .source = real_path(target_.folder)};
  entry.inputs = GRID_TRY(watch_->inputs());
  GRID_TRY(require_for_any_card(target_.folder, entry.inputs));
  GRID_TRY(require_only_additions());
  entry.products = GRID_TRY(find_products());
  if (!has_made_something(entry.products) && !keeps_cards_apart(context_))
    return not_kept("it made nothing in the tree, so it may be there to start something");

  const Waits::Noted waiting = context_.note_wait({"keeping what set-up made"});
  const std::vector<Part> parts = parts_with(entry.products);
  const Findings found = GRID_TRY(examine(parts, target_.folder));
  entry.naming_source = found.naming_source;
  entry.bytes = found.bytes;
  Store& store = *context_.workspace().warm;
  GRID_TRY(store.keep(target_.key, entry, [&](const fs::path& copy) -> Result<> {
    for (const Part& part : parts)
      GRID_TRY(store.copy(part.root, part.paths, copy / part.name, stop));
    for (const std::string& path : found.left_out) remove_file(copy / path);
    return {};
  }));
  if (target_.home.empty()) return {};
  return replace_file(target_.home / home_use_note, entry.id);
}

std::string Recording::id_in_store() const {
  return context_.workspace().warm->find(target_.key).value_or(WarmEntry{}).id;
}

std::string Recording::digest_of_copied_in() const {
  std::string digests;
  for (const std::string& path : target_.copied_in) digests += digest_at(target_.folder, path);
  return sha256({digests});
}

Result<> Recording::require_only_additions() const {
  if (!GRID_TRY(git::edited_files(context_.repo(), target_.folder)).empty())
    return not_kept("it changed a tracked file");
  if (digest_of_copied_in() != copied_in_) return not_kept("it changed a file that was copied in");
  return {};
}

Result<Paths> Recording::find_products() const {
  Paths products;
  const auto visit = [&](const std::string& path, const struct stat& /*status*/) {
    if (before_->contains(path)) return Onward::enter;
    if (path != ".git") products.push_back(path);
    return Onward::skip;
  };
  GRID_TRY(walk(target_.folder, names_in(target_.folder), visit));
  return products;
}

std::vector<Part> Recording::parts_with(const Paths& products) const {
  const fs::path hooks = git::adopted_hooks(git::git_folder_of(target_.folder));
  std::vector<Part> parts{{tree_part, target_.folder, products},
                          {hooks_part, hooks, names_in(hooks)}};
  if (!target_.home.empty()) parts.push_back({home_part, target_.home, stores_in(target_.home)});
  return parts;
}

}  // namespace grid::warm
