// A card as people and programs are shown it.

#include <fmt/core.h>
#include <algorithm>

#include "events/evidence_lists.hpp"
#include "events/refusals.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/messages.hpp"
#include "rules/queries/answers.hpp"
#include "rules/queries/cards.hpp"
#include "rules/stages/advance.hpp"
#include "rules/stages/stopping.hpp"
#include "rules/stages/waves.hpp"

namespace grid::rules {
namespace {

std::string describe_step(const Card& card) {
  switch (card.step->intent.kind) {
    case StepKind::ready:
      return card.step->intent.requires_commands ? "setting up the worktree, and trying the tests"
                                                 : "setting up the worktree";
    case StepKind::check:
      return card.stage == Stage::verify ? "checking what was delivered" : "checking the work";
    case StepKind::deliver:
      return "delivering";
    case StepKind::clean_up:
      return "removing the worktree";
    case StepKind::follow:
      return "waiting for " + card.pull_request.value_or(PullRequest{}).url;
    case StepKind::deploy:
      return "deploying";
    case StepKind::start_server:
      return "starting the dev server";
    case StepKind::stop_server:
      return "stopping the dev server";
    case StepKind::throwaway:
      return "making a throwaway tree";
    case StepKind::squash:
      return "squashing its commits";
    case StepKind::compare:
      return "running each attempt's tests on the others";
  }
  return {};
}

std::string activity_of(const World& world, const Card& card) {
  if (card.stopping) return "stopping";
  if (card.run) return fmt::format("the {} is working", name_of(card.run->intent.role));
  if (card.step) return describe_step(card);
  if (!card.is_active() || card.checkpoint) return {};
  Decision decision(world, card.id, world.time());
  const Due what = due(decision);
  const auto* hold = std::get_if<Hold>(&what);
  return hold == nullptr ? "queued" : hold->reason;
}

std::vector<FindingView> finding_views(const std::vector<ReviewFinding>& findings,
                                       const BlobReader& read) {
  std::vector<FindingView> views;
  for (const ReviewFinding& found : findings) {
    views.push_back({static_cast<std::uint32_t>(views.size() + 1), found.severity,
                     spell_out(found.title, read), found.file, found.line,
                     spell_out(found.detail, read), found.choice, found.follow_up});
  }
  return views;
}

/// A failure quotes what a program printed, unless it is the verifier's judgement.
bool quotes_a_program(const Card& card) {
  const CheckpointOpened& checkpoint = *card.checkpoint;
  const bool is_judged =
      card.progress.verdict == Verdict::fail &&
      contains(std::array{Subject::work, Subject::delivered}, checkpoint.subject);
  const bool has_failed =
      contains(std::array{CheckpointKind::failure, CheckpointKind::conflict}, checkpoint.kind) ||
      contains(std::array{Subject::obstacle, Subject::commands}, checkpoint.subject);
  return checkpoint.message.quote && has_failed && !is_judged;
}

WaitingView checkpoint_of(const World& world, const Card& card, const BlobReader& read) {
  const CheckpointOpened& checkpoint = *card.checkpoint;
  WaitingView view{.kind = checkpoint.kind,
                   .message = spell_out(checkpoint.message, read),
                   .commit = checkpoint.commit,
                   .commands = answering_commands(card),
                   .card = card.id,
                   .task = checkpoint.task,
                   .subject = checkpoint.subject,
                   .number = checkpoint.checkpoint,
                   .answers = answers_to(world, card)};
  if (quotes_a_program(card)) view.output = read(*checkpoint.message.quote);
  if (checkpoint.fallback) view.default_answer = spell_out(*checkpoint.fallback, read);
  for (const Note& option : checkpoint.options) view.options.push_back(spell_out(option, read));
  return view;
}

void add_work(CardView& view, const Card& card, const BlobReader& read) {
  const Progress& progress = card.progress;
  view.branch = card.branch();
  view.may_land = may_land(card);
  view.started_at = progress.started;
  if (card.tree) view.worktree = card.tree->place.path;
  if (const auto& found = progress.verification) view.verification = view_of(*found, read);
  if (const auto& delivered = progress.delivered ? progress.delivered : progress.landed) {
    view.delivered = delivery_view(*delivered);
  }
  view.pull_request = card.pull_request;
  view.deployed = progress.deployed;
  if (progress.commit_message && progress.squashed.empty())
    view.commit_message = spell_out(progress.commit_message->message, read);
  if (progress.review) view.findings = finding_views(progress.review->findings, read);
  view.unfixed = unfixed_findings(card, read);
  for (const AccessRefused& refused : card.progress.history.refusals) {
    const RefusalView shown{refused.refusal.kind, refused.refusal.name,
                            command_that_allows(refused)};
    if (!contains(view.refused, shown)) view.refused.push_back(shown);
  }
}

/// Deleted subcards show only on a deleted masterplan.
std::vector<const Card*> shown_family(const World& world, const Card& card) {
  std::vector<const Card*> family{&card};
  for (const CardId id : card.subcards) {
    if (!world.card(id)->is_deleted() || card.is_deleted()) family.push_back(world.card(id));
  }
  return family;
}

bool has_settled(const Card& card) {
  const bool is_stale = card.checkpoint && card.checkpoint->subject == Subject::silence;
  return is_stale || ((card.stage == Stage::closed || card.checkpoint) && !card.is_busy());
}

void add_family(CardView& view, const World& world, const Card& card, const BlobReader& read) {
  std::vector<const Card*> family = shown_family(world, card);
  Money cost;
  for (const Card* member : family) {
    cost.micros += member->cost.micros;
    view.cost_is_partial |= member->cost_is_partial;
    view.running |= member->run.has_value();
    if (member == &card) continue;
    view.subcards.push_back(member->id);
    view.open_subcards += member->is_open() ? 1 : 0;
  }
  if (!view.cost_is_partial || cost.micros > 0) view.cost_usd = cost;

  std::erase_if(family, [](const Card* member) { return !member->checkpoint; });
  std::sort(family.begin(), family.end(),
            [](const Card* a, const Card* b) { return a->checkpoint_seq < b->checkpoint_seq; });
  for (const Card* member : family) view.checkpoints.push_back(checkpoint_of(world, *member, read));
  if (family.empty()) return;
  view.waiting = view.checkpoints.front();
  const auto is_busy = [&](CardId id) { return world.card(id)->is_busy(); };
  const bool is_winding_down =
      is_stopped(card) && std::any_of(card.subcards.begin(), card.subcards.end(), is_busy);
  view.settled = has_settled(*family.front()) && !is_winding_down;
}

ProjectBranchView project_branch_view(const World& world, const Card& branch) {
  ProjectBranchView view{.card = branch.id,
                         .project = world.workspace().project(branch.project).name,
                         .stage = branch.stage,
                         .may_land = may_land(branch)};
  const Progress& progress = branch.progress;
  if (const auto& delivered = progress.delivered ? progress.delivered : progress.landed)
    view.delivered = delivery_view(*delivered);
  return view;
}

void add_links(CardView& view, const World& world, const Card& card) {
  view.parent = card.parent;
  view.blocked_by = card.blocked_by;
  for (const CardId id : card.blocked_by) {
    if (holds_others_up(*world.card(id))) view.open_blockers.push_back(id);
  }
  view.blocked = !view.open_blockers.empty();
  view.attempt_of = card.attempt_of;
  view.attempts = card.progress.contest.attempts;
  if (const auto& chosen = card.progress.contest.chosen) view.chosen_attempt = chosen->attempt;
  for (const CardId id : card.project_branches)
    view.project_branches.push_back(project_branch_view(world, *world.card(id)));
  view.run_of = card.run_of;
  view.follows = card.follows;
  if (card.reverts) view.reverts = card.reverts->card;
  if (!card.is_definition()) return;
  const Firings& firings = card.firings;
  view.fires =
      ScheduleView{card.schedule, firings.armed.value_or(ScheduleArmed{}).next, firings.count,
                   firings.last, static_cast<std::uint32_t>(firings.queued.size())};
}

void add_mission(CardView& view, const World& world, const Card& card, const BlobReader& read) {
  const Progress& progress = card.progress;
  view.context = progress.history.context;
  view.refinement = progress.inspection.refinement;
  view.errand = card.errand;
  view.hidden = is_hidden(world, card);
  if (const auto& ux = progress.inspection.ux) {
    view.ux_gate = UxView{ux->threshold, ux->score, ux->score.value_or(0) >= ux->threshold,
                          spell_out(ux->reasons, read)};
  }
  if (card.parent == 0) return;
  Decision decision(world, card.id, world.time());
  view.wave = wave_of(decision);
}

std::string problem_of(const Card& card, const BlobReader& read) {
  if (card.last_save && card.last_save->problem) return spell_out(*card.last_save->problem, read);
  return card.cleanup_problem ? spell_out(*card.cleanup_problem, read) : "";
}

}  // namespace

std::vector<FindingView> unfixed_findings(const Card& card, const BlobReader& read) {
  std::vector<ReviewFinding> findings = card.progress.decided;
  for (const ReviewFinding& found : card.progress.review.value_or(WorkReviewed{}).findings) {
    if (contains(card.progress.decided, found)) continue;
    std::erase_if(findings, [&](const auto& earlier) { return is_a_repeat(found, earlier); });
    findings.push_back(found);
  }
  std::erase_if(findings, [](const auto& found) { return found.severity == Severity::minor; });
  return finding_views(findings, read);
}

CardView view_of(const World& world, const Card& card, const std::string& cards_folder,
                 const BlobReader& read) {
  const std::vector<bool>& tasks = card.text.outline.tasks;
  CardView view{
      .id = card.id,
      .title = card.title,
      .stage = card.stage,
      .type = card.type,
      .difficulty = card.difficulty.value_or(Difficulty::normal),
      .project = world.workspace().project(card.project).name,
      .path = cards_folder + "/" + file_of(world, card),
      .problem = problem_of(card, read),
      .resolution = card.resolution,
      .mission = card.mission,
      .activity = activity_of(world, card),
      .settled = has_settled(card),
      .tasks_done = static_cast<std::uint32_t>(std::count(tasks.begin(), tasks.end(), true)),
      .tasks_total = static_cast<std::uint32_t>(tasks.size()),
      .origin = card.origin,
      .deleted = card.is_deleted(),
      .idea = card.is_idea,
      .difficulty_is_suggested = card.difficulty_is_suggested,
      .author = card.author,
      .listens = listens(world.workspace(), card)};
  if (card.stage == Stage::closed) view.closed_at = card.closed_at;
  if (card.options != CardOptions{}) view.overrides = card.options;
  for (const Attachment& attachment : card.attachments) {
    view.attachments.push_back(
        fmt::format("{}/{}/{}", cards_folder, attachments_of(world, card), attachment.name));
  }
  add_work(view, card, read);
  add_links(view, world, card);
  add_family(view, world, card, read);
  add_mission(view, world, card, read);
  return view;
}

}  // namespace grid::rules
