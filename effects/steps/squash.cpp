// Making one commit of a card's steps, or of a masterplan's one for each subcard.

#include <fmt/core.h>

#include <set>

#include "effects/git/hooks.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/rewriting.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/publishing.hpp"
#include "effects/steps/worktree.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

std::string kind_of_change(const rules::Card& card) {
  if (card.reverts) return "revert";
  if (card.type == "bug") return "fix";
  return card.type == "chore" ? "chore" : "feat";
}

git::Wording wording_for(const StepContext& step) {
  const rules::Card& card = step.card();
  git::Wording wording{.kind = kind_of_change(card)};
  if (const auto& given = card.progress.commit_message; given && given->message.quote) {
    if (auto text = read_intact(*given->message.quote, step.workspace().read))
      wording.messages.push_back(std::move(*text));
  }
  if (rules::is_in_a_round(card)) wording.messages.push_back("Follow up: " + card.title);
  const auto& undone = card.reverts;
  wording.messages.push_back(undone ? fmt::format("{}\n\nThis reverts card {}, which landed as {}.",
                                                  card.title, undone->card,
                                                  short_commit(undone->landed))
                                    : card.title);
  return wording;
}

/// Those besides the user whose commits are among the steps.
Result<std::vector<std::string>> co_authors_of(const StepContext& step,
                                               const git::SquashOrder& order) {
  const git::Repo& repo = step.repo();
  git::Arguments log{"log",          "--no-show-signature", "--no-merges", "--format=%aN <%aE>",
                     order.approved, "^" + order.base};
  for (const std::string& theirs : {order.published, step.card().tree->place.base}) {
    if (!theirs.empty()) log.push_back("^" + theirs);
  }
  log.emplace_back("--");
  const std::string authors = GRID_TRY(git::read(repo, repo.root, log));
  const std::string own = "<" + GRID_TRY(git::identity(repo)).email + ">";
  std::set<std::string> others;
  for (const std::string_view author : lines_of(authors)) {
    if (!author.ends_with(own)) others.insert(printable(author));
  }
  return std::vector(others.begin(), others.end());
}

/// A tracking ref may lag, as in a clone of one branch.
void fetch_own_branch(const StepContext& step) {
  const rules::Card& card = step.card();
  const bool may_be_out = card.pull_request || (step.settings().delivery == Delivery::push &&
                                                !card.progress.squashed.empty());
  if (!may_be_out) return;
  if (const auto remote = branch_remote_of(step))
    std::ignore = git::fetch(*remote, published_branch(card));
}

Result<std::string> squashed_commit(const StepContext& step, const git::Worktree& tree) {
  const rules::Card& card = step.card();
  git::SquashOrder order{tree, card.progress.verification->base, step.intent().commit};
  // Someone has merged a rewritten base in by hand. One commit would hide what that brings back.
  const std::string footing = GRID_TRY(footing_of(step, order.approved));
  if (!footing.empty() && !GRID_TRY(git::holds(step.repo(), order.base, footing)))
    return order.approved;

  // The commits of work that was moved have the files of its former base, so none of them may land.
  const bool was_moved = card.tree->was_moved;
  const Delivery delivery = step.settings().delivery;
  fetch_own_branch(step);
  if (!was_moved || (delivery != Delivery::merge && delivery != Delivery::merge_push))
    order.published = GRID_TRY(published_part(step, order.approved));
  for (const CardId id : rules::parts_of(step.world(), card)) {
    const auto& part = step.world().card(id)->progress.landed;
    if (part && !was_moved) order.kept.push_back(part->landed);
  }
  order.wording = wording_for(step);
  order.wording.co_authors = GRID_TRY(co_authors_of(step, order));
  return step.writing([&] { return git::squash(step.repo(), order); });
}

void warn_of_other_words(StepContext& step, const std::string& commit) {
  const git::Repo& repo = step.repo();
  const bool has_a_message = step.card().progress.commit_message && !step.card().has_parts() &&
                             commit != step.card().progress.verification->base;
  if (!has_a_message || !git::has_any_hook(repo, {"commit-msg"}).value_or(false)) return;
  const std::string made =
      git::read(repo, repo.root, {"log", "-1", "--no-show-signature", "--format=%s", commit, "--"})
          .value_or("");
  if (!wording_for(step).messages.front().starts_with(trim(made)))
    step.warn("To suit the commit-msg hook, the commit's subject is:", trim(made));
}

}  // namespace

Result<std::string> published_part(const StepContext& step, const std::string& commit) {
  const git::Repo& repo = step.repo();
  const rules::Card& card = step.card();
  if (!card.delivers_itself()) return "";
  const Settings& settings = step.settings();
  const auto remote = git::find_remote(
      repo, settings.push_remote.empty() ? settings.remote : settings.push_remote, step.target());
  const std::string there = remote ? git::last_fetched(*remote, published_branch(card)) : "";
  if (there.empty()) return "";
  const std::string shared = git::merge_base(repo, there, commit).value_or("");
  const bool is_of_the_base =
      shared.empty() || GRID_TRY(git::holds(repo, card.progress.verification->base, shared));
  return is_of_the_base ? "" : shared;
}

Result<> try_commit_message(const StepContext& step, const git::Worktree& tree) {
  const rules::Card& card = step.card();
  // A masterplan that adds nothing to its subcards' commits needs none.
  const bool may_need_one = !card.has_parts() || card.progress.commit_message;
  if (!rules::is_to_be_squashed(card) || !may_need_one) return {};
  if (!GRID_TRY(git::has_any_hook(step.repo(), {"commit-msg"}))) return {};
  GRID_TRY(step.once("message", [&] {
    return step.writing([&] {
      return git::accepted_message(step.repo(), tree.path, tree.owner, wording_for(step));
    });
  }));
  return {};
}

Result<> squash(StepContext& step) {
  const std::string& approved = step.intent().commit;
  const bool is_made = is_there(step.folder() / "squashed");
  if (!is_made && GRID_TRY(branch_has_moved(step))) return {};
  const git::Worktree tree = step.worktree();
  const std::string commit =
      GRID_TRY(step.once("squashed", [&] { return squashed_commit(step, tree); }));
  if (GRID_TRY(
          step.writing([&] { return git::replace_tip(step.repo(), tree, approved, commit); }))) {
    step.facts.squashed = WorkSquashed{approved, commit};
    step.facts.tip = commit;
    warn_of_other_words(step, commit);
    return {};
  }
  GRID_TRY(branch_has_moved(step));
  return {};
}

}  // namespace grid
