#include "effects/runs/checkout_watch.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/git/hooks.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/retiring.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr char field_end = '\0';

/// Its HEAD, then its changes.
Result<std::string> describe_checkout(const git::Repo& repo) {
  git::Checkout checkout = GRID_TRY(git::look_at_checkout(repo));
  checkout.changes.insert(checkout.changes.begin(), checkout.head);
  return join(checkout.changes, {&field_end, 1});
}

Result<std::string> checkout_before(const EffectContext& context) {
  return context.once("checkout", [&] { return describe_checkout(context.repo()); });
}

/// Not while this run, or another card, is meant to change it.
bool is_watched(const EffectContext& context) {
  const rules::Card& card = context.card();
  if (context.worktree().is_users()) return !card.is_being_executed();
  if (git::is_sandboxed(context.repo())) return false;  // Its agent cannot even see it.
  return !context.world().ledger().checkouts.contains(card.project);
}

}  // namespace

void remember_checkout(const EffectContext& context) {
  if (!is_watched(context)) return;
  checkout_before(context);  // Failing that, there will be nothing to compare with.
}

std::optional<Note> checkout_warning(const EffectContext& context) {
  if (!is_watched(context)) return std::nullopt;
  const auto before = checkout_before(context);
  const auto after = describe_checkout(context.repo());
  if (!before || !after || *before == *after) return std::nullopt;

  const auto then = split(*before, field_end);
  const auto present = split(*after, field_end);
  const std::set<std::string_view> known(then.begin(), then.end());
  std::vector<std::string> changed;
  if (then.front() != present.front() &&
      !git::is_pinned_by_a_card(context.repo(), present.front())) {
    changed.emplace_back("HEAD");
  }
  for (auto change = present.begin() + 1; change != present.end(); ++change) {
    if (!known.contains(*change)) changed.emplace_back(change->substr(0, change->find('\t')));
  }
  if (changed.empty()) return std::nullopt;
  return Note{fmt::format(
      "Your checkout {} changed during the run: {}. If that was not you, the agent "
      "{}.",
      context.repo().root.string(), shorten(join(changed, ", "), 300),
      context.worktree().is_users() ? "did it, though it may only read" : "left its worktree")};
}

}  // namespace grid
