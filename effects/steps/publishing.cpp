#include "effects/steps/publishing.hpp"

#include <fmt/core.h>

#include "effects/cards/evidence.hpp"
#include "effects/context/effect_context.hpp"
#include "effects/git/inspect.hpp"
#include "events/support/text.hpp"
#include "rules/queries/cards.hpp"

namespace grid {

bool uses_a_remote(Delivery delivery) {
  return delivery != Delivery::merge && delivery != Delivery::branch;
}

Result<git::Remote> remote_of(const WorkspaceContext& workspace, const git::Repo& repo,
                              const rules::Card& card) {
  return git::find_remote(GRID_TRY(workspace.signed_in(repo)), card.settings().remote,
                          target_of(card));
}

git::Bases known_bases(const WorkspaceContext& workspace, const git::Repo& repo,
                       const rules::Card& card) {
  git::Bases bases{git::branch_tip(repo, target_of(card)).value_or("")};
  // Whatever the delivery: people push and merge by hand too.
  if (const auto remote = remote_of(workspace, repo, card))
    bases.remote = git::last_fetched(*remote, target_of(card));
  return bases;
}

Result<git::Remote> remote_for_pushes(const EffectContext& context, Commands& commands,
                                      const fs::path& tree) {
  git::Remote remote = GRID_TRY(remote_of(context.workspace(), context.repo(), context.card()));
  remote.make_tree = [&context, &commands, tree](const std::string& commit) -> Result<fs::path> {
    GRID_TRY(context.renew_scratch("push-opened", tree, commit));
    GRID_TRY(commands.set_up({"push", tree, commit}));
    return tree;
  };
  return remote;
}

Result<git::Remote> branch_remote_of(const EffectContext& context) {
  return forge::remote_for_branches(
      GRID_TRY(remote_of(context.workspace(), context.repo(), context.card())), context.settings());
}

std::string published_branch(const rules::Card& card) {
  if (rules::has_open_pull_request(card) && !card.pull_request->branch.empty())
    return card.pull_request->branch;
  return card.branch() == target_of(card) ? usual_branch(card) : card.branch();
}

bool follows_an_issue(const rules::Card& card) {
  return card.issue && card.source.starts_with(fmt::format("{}:", card.project));
}

std::string evidence_on(const rules::Card& card, const BlobReader& read) {
  const auto& found = card.progress.verification;
  std::vector<std::string> parts{
      found ? markdown::evidence_section(rules::view_of(*found, read)) : "",
      markdown::unfixed_section(rules::unfixed_findings(card, read))};
  std::erase(parts, "");
  return join(parts, "\n");
}

forge::Offer offer_of(const WorkspaceContext& workspace, const rules::Card& card,
                      std::string commit) {
  const std::string text = workspace.read(card.text.file);
  auto section = markdown::last_section(body_of(text), "Review");
  if (!section) section = markdown::last_section(body_of(text), "Summary");
  std::string body = evidence_on(card, workspace.read);
  if (!body.empty()) body += "\n";
  const auto& checked = card.progress.verification;
  if (!checked || checked->commit != commit)
    body = fmt::format("**Grid has not checked commit {}.**\n\n{}", short_commit(commit), body);
  if (section) body += fmt::format("{}\n\n", trim(section->text));
  if (follows_an_issue(card)) body += fmt::format("Closes #{}\n\n", card.issue->number);
  body += fmt::format("Grid-Card: {}\n", card.id);

  return {published_branch(card), std::move(commit),
          target_of(card),        card.title,
          std::move(body),        card.settings().delivery == Delivery::draft_pr};
}

std::string unpushed_warning(const git::Remote& remote, const rules::Card& card, git::Bases bases,
                             const std::string& commit) {
  if (bases.remote.empty()) return "";
  if (card.works_on_base()) bases.local = card.tree->place.base;
  const auto count =
      git::merge_base(remote.repo, bases.local, commit).and_then([&](const std::string& fork) {
        return git::count_beyond(remote.repo, fork, bases.remote);
      });
  if (count.value_or(0) == 0) return "";
  return fmt::format("This also publishes {} of your {} that {} did not have.",
                     counted(*count, "commit"), target_of(card), remote.name);
}

}  // namespace grid
