#include "effects/steps/check/unwanted.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/context/effect_context.hpp"
#include "effects/git/screen/history.hpp"
#include "effects/git/screen/uncommitted.hpp"
#include "effects/recognizer/guards/secrets.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::size_t most_gaps = 20;

Result<std::vector<recognizer::Committed>> unwanted_between(const git::Repo& repo,
                                                            const std::string& base,
                                                            const std::string& tip,
                                                            git::Paths named) {
  const recognizer::Case subject{.base = base,
                                 .commit = tip,
                                 .copied_files = GRID_TRY(git::private_files(repo)),
                                 .named = std::move(named)};
  return recognizer::find_unwanted(repo, subject,
                                   recognizer::Secrets::of(repo.root, subject.copied_files));
}

rules::Observation gap_for(const git::Unwanted& one) {
  const std::string place = valid_utf8(one.why.place);
  if (one.line > 0) {
    return {FindingKind::secret, place, one.line,
            fmt::format("this is {}, so the file was left out of the commit; take the secret out "
                        "of it, or delete or ignore the file",
                        one.why.what)};
  }
  const bool is_secret = one.why.kind == git::Nuisance::secret;
  return {is_secret ? FindingKind::secret : FindingKind::junk, place, 0,
          fmt::format("this looks like {}, so it was left out of the commit; delete it or name it "
                      "in .gitignore, unless the card asks for it",
                      one.why.what)};
}

}  // namespace

git::Paths named_paths(const WorkspaceContext& workspace, const rules::World& world,
                       const rules::Card& card) {
  git::Paths named;
  if (const auto& undone = card.reverts) {
    named = git::paths_between(workspace.repo_of(world, card), undone->base, undone->landed)
                .value_or(git::Paths());
  }
  std::vector<CardId> planned = rules::parts_of(world, card);
  planned.push_back(card.id);
  if (card.parent != 0 && world.card(card.parent)->project == card.project)
    planned.push_back(card.parent);
  for (const CardId id : planned) {
    const Plan plan = plan_of(workspace, *world.card(id)).value_or(Plan{});
    for (std::string& file : files_of(plan)) named.push_back(std::move(file));
    for (const Artifact& artifact : plan.artifacts) named.push_back(artifact.path);
  }
  return named;
}

Result<std::string> clean_history(const EffectContext& context, const git::Worktree& tree,
                                  const std::string& base, const std::string& tip) {
  const git::Repo& repo = context.repo();
  const std::vector<recognizer::Committed> found = GRID_TRY(unwanted_between(
      repo, base, tip, named_paths(context.workspace(), context.world(), context.card())));
  if (found.empty()) return tip;
  return context.writing([&]() -> Result<std::string> {
    GRID_TRY(git::uncommit(repo, tree, found.front().commit, base));
    return git::save_work(repo, tree, context.card().title);
  });
}

Result<LeftOut> left_out_of_commit(const EffectContext& context, const git::Worktree& tree) {
  LeftOut left_out;
  std::set<std::string> places;
  for (const git::Unwanted& one : GRID_TRY(git::unwanted_in(context.repo(), tree))) {
    if (!places.insert(one.why.place).second) continue;
    if (one.why.kind == git::Nuisance::byproduct) {
      left_out.byproducts.push_back(valid_utf8(one.why.place));
    } else {
      left_out.gaps.push_back(gap_for(one));
    }
  }
  std::stable_partition(left_out.gaps.begin(), left_out.gaps.end(),
                        [](const auto& gap) { return gap.kind == FindingKind::secret; });
  left_out.gaps.resize(std::min(left_out.gaps.size(), most_gaps));
  return left_out;
}

Result<> require_fit_to_publish(const WorkspaceContext& workspace, const rules::World& world,
                                const rules::Card& card, const std::string& base,
                                const std::string& tip) {
  const std::vector<recognizer::Committed> found = GRID_TRY(unwanted_between(
      workspace.repo_of(world, card), base, tip, named_paths(workspace, world, card)));
  if (found.empty()) return {};
  const auto is_secret = [](const auto& one) { return one.seen.kind == FindingKind::secret; };
  const auto secret = std::find_if(found.begin(), found.end(), is_secret);
  const rules::Observation& worst = (secret == found.end() ? found.front() : *secret).seen;
  const std::string file = printable(worst.file);
  return refused(
      secret == found.end() ? "holds_junk" : "holds_a_secret",
      fmt::format("nothing was pushed, because of {}: {}", file, printable(worst.reason)),
      fmt::format("the card's next check takes it out; if it is meant, run `git config "
                  "--add grid.keep {}`",
                  shell_quoted(file)));
}

}  // namespace grid
