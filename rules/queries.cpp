#include "rules/queries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/text.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/due.hpp"

namespace grid::rules {
namespace {

constexpr const char* list_hint = "see the cards with `gridctl card list --all`";

Failure unknown_card(const World& world, std::string_view ref) {
  std::vector<std::string> slugs;
  for (CardId id = 1; id <= world.last_card(); ++id) slugs.push_back(world.card(id)->slug);
  const bool is_near = !near_spellings(ref, slugs).empty();
  return bad_input("unknown_card", fmt::format("there is no card \"{}\"", shorten(ref, 60)),
                   is_near ? suggest(ref, slugs) : list_hint);
}

Failure ambiguous(const World& world, std::string_view ref, std::vector<CardId> ids) {
  constexpr std::size_t most_shown = 5;
  const std::string message = fmt::format("\"{}\" fits {} cards", ref, ids.size());
  ids.resize(std::min(ids.size(), most_shown));
  std::vector<std::string> choices;
  choices.reserve(ids.size());
  for (const CardId id : ids) choices.push_back(fmt::format("{} ({})", id, world.card(id)->title));
  return bad_input("ambiguous_card", message, "use a number: " + join(choices, ", "));
}

std::string describe_step(const Card& card) {
  switch (card.step->intent.kind) {
    case StepKind::ready:
      return "setting up the worktree";
    case StepKind::check:
      return card.stage == Stage::verify ? "checking what was delivered" : "checking the work";
    case StepKind::deliver:
      return "delivering";
    case StepKind::clean_up:
      return "removing the worktree";
  }
  return {};
}

std::string activity_of(const World& world, const Card& card) {
  if (card.stopping) return "stopping";
  if (card.run) return fmt::format("the {} is at work", name_of(card.run->intent.role));
  if (card.step) return describe_step(card);
  if (!card.is_on_its_way() || card.checkpoint) return {};
  Turn turn(world, card.id, world.time());
  const Due what = due(turn);
  const auto* hold = std::get_if<Hold>(&what);
  return hold == nullptr ? "queued" : hold->reason;
}

std::vector<GapView> view_of(const std::vector<Finding>& findings, const BlobReader& read) {
  std::vector<GapView> views;
  views.reserve(findings.size());
  for (const Finding& found : findings) {
    views.push_back({found.kind, found.file, found.line, spell_out(found.reason, read)});
  }
  return views;
}

WaitingView view_of(CardId card, const CheckpointOpened& checkpoint, const BlobReader& read) {
  WaitingView view{.kind = checkpoint.kind,
                   .message = spell_out(checkpoint.message, read),
                   .commit = checkpoint.commit,
                   .commands = ways_on(card, checkpoint)};
  for (const Note& option : checkpoint.options) view.options.push_back(spell_out(option, read));
  return view;
}

void add_work(CardView& view, const Card& card, const BlobReader& read) {
  if (card.tree) {
    view.branch = card.tree->place.branch;
    view.worktree = card.tree->place.path;
  }
  if (const auto& found = card.progress.verification)
    view.verification = rules::view_of(*found, read);
  const Progress& progress = card.progress;
  if (const auto& delivered = progress.delivered ? progress.delivered : progress.landed) {
    view.delivered = {delivered->delivery, delivered->target, delivered->landed};
  }
  if (!card.tree) view.branch = card.kept_branch;
  if (card.cleanup_problem) view.problem = spell_out(*card.cleanup_problem, read);
}

}  // namespace

std::optional<CardId> number_in(std::string_view ref) {
  ref = trim(ref);
  return parse_count(ref.starts_with('#') ? ref.substr(1) : ref);
}

VerificationView view_of(const Verification& found, const BlobReader& read) {
  return {found.status, found.confidence, view_of(found.gaps, read), view_of(found.warnings, read),
          found.tests,  found.commit};
}

Result<CardId> find_card(const World& world, std::string_view ref) {
  ref = trim(ref);
  if (const auto number = number_in(ref)) {
    if (world.card(*number) != nullptr) return *number;
    return bad_input("unknown_card", fmt::format("there is no card {}", *number), list_hint);
  }
  const std::string wanted = fold_case(ref);
  std::vector<CardId> exact;
  std::vector<CardId> begun;
  for (CardId id = 1; id <= world.last_card() && !wanted.empty(); ++id) {
    const Card& card = *world.card(id);
    if (card.stem == wanted || (card.mission && card.mission->id == wanted)) return id;
    if (card.slug == wanted) exact.push_back(id);
    if (card.slug.starts_with(wanted)) begun.push_back(id);
  }
  const std::vector<CardId>& fitting = exact.empty() ? begun : exact;
  if (fitting.empty()) return unknown_card(world, ref);
  if (fitting.size() > 1) return ambiguous(world, ref, fitting);
  return fitting.front();
}

std::string file_of(const World& world, const Card& card) {
  return fmt::format("{}/{}.md", world.workspace().project(card.project).name, card.stem);
}

CardView view_of(const World& world, const Card& card, const std::string& cards_folder,
                 const BlobReader& read) {
  const std::vector<bool>& tasks = card.text.outline.tasks;
  const bool is_stale = card.checkpoint && card.checkpoint->subject == Subject::silence;
  const bool rests = card.stage == Stage::closed || card.checkpoint;
  CardView view{
      .id = card.id,
      .title = card.title,
      .stage = card.stage,
      .type = card.type,
      .difficulty = card.difficulty.value_or(Difficulty::normal),
      .project = world.workspace().project(card.project).name,
      .path = cards_folder + "/" + file_of(world, card),
      .running = card.run.has_value(),
      .resolution = card.resolution,
      .mission = card.mission,
      .activity = activity_of(world, card),
      .settled = is_stale || (rests && !card.is_busy()),
      .tasks_done = static_cast<std::uint32_t>(std::count(tasks.begin(), tasks.end(), true)),
      .tasks_total = static_cast<std::uint32_t>(tasks.size()),
      .cost_is_partial = card.cost_is_partial,
      .origin = card.origin,
      .deleted = card.is_deleted};
  if (!card.cost_is_partial || card.cost.micros > 0) view.cost_usd = card.cost;
  if (card.checkpoint) view.waiting = view_of(card.id, *card.checkpoint, read);
  add_work(view, card, read);
  return view;
}

}  // namespace grid::rules
