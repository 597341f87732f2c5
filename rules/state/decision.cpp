#include "rules/state/decision.hpp"
#include "events/support/limits.hpp"

namespace grid::rules {

Decision::Decision(const World& world, const Command& command, const Author& author)
    : Decision(world, command.card, command.time) {
  command_ = &command;
  author_ = &author;
}

Author Decision::author() const {
  return by_engine_ || author_ == nullptr ? engine() : *author_;
}

const Workspace& Decision::workspace() {
  read({StreamKind::workspace});
  return world_.workspace();
}

const Ledger& Decision::ledger() {
  read({StreamKind::ledger});
  return world_.ledger();
}

const Project* Decision::project(ProjectId id) {
  read({StreamKind::project, id});
  return world_.project(id);
}

Result<const Project*> Decision::known_project(ProjectId id) {
  const Project* found = project(id);
  if (found == nullptr)
    return bad_input("unknown_project", "there is no such project", "run `gridctl init` first");
  if (!workspace().project(id).is_removed) return found;
  return refused("project_removed", "that project has been removed",
                 "to go on with a card of it, move that to inbox, and then to another project "
                 "with `gridctl card edit REF --project NAME`");
}

const Card& Decision::card() {
  return *card(current_);
}

const Card* Decision::card(CardId id) {
  read({StreamKind::card, id});
  return world_.card(id);
}

std::vector<CardId> Decision::unfinished_cards(ProjectId project) {
  read({StreamKind::card, next_number()});  // Or one that is filed meanwhile would be missed.
  std::vector<CardId> found;
  for (const Card* each : world_.cards_in_memory()) {
    if (each->project != project || may_be_archived(*each)) continue;
    read({StreamKind::card, each->id});
    found.push_back(each->id);
  }
  return found;
}

const Run& Decision::run() {
  const RunId id = card().run->intent.run;
  read({StreamKind::run, id});
  return *world_.run(id);
}

const std::map<RunId, Run>& Decision::live_runs() {
  read({StreamKind::ledger});
  return world_.live_runs();
}

std::vector<const Learning*> Decision::learnings(ProjectId project) {
  read({StreamKind::project, project});
  std::vector<const Learning*> found;
  for (std::uint64_t id = 1; id <= world_.last_learning(); ++id) {
    const Learning* one = world_.learning(id);
    if (one->project == project && !one->is_forgotten) found.push_back(one);
  }
  return found;
}

const Learning* Decision::learning(std::uint64_t id) {
  const Learning* found = world_.learning(id);
  if (found != nullptr) read({StreamKind::project, found->project});
  return found;
}

std::uint64_t Decision::next_learning() {
  for (const ProjectEntry& entry : workspace().projects) read({StreamKind::project, entry.id});
  return world_.last_learning() + 1;
}

std::optional<CardText> Decision::further_text(CardId id) const {
  if (command_ == nullptr) return std::nullopt;
  for (const FurtherText& further : command_->further_texts) {
    if (further.card == id) return further.text;
  }
  return std::nullopt;
}

Result<> Decision::attempt(const std::function<Result<>()>& rule) {
  World world = world_;
  const std::size_t count = result_.events.size();
  Result<> result = rule();
  if (!result) {
    world_ = std::move(world);
    result_.events.resize(count);
  }
  return result;
}

CardId Decision::number_a_card() {
  // Its first event reads its stream at version 0, so two cards never get one number.
  current_ = next_number();
  if (result_.card == 0) result_.card = current_;
  return current_;
}

bool Decision::stem_is_taken(std::string_view stem, Time since) {
  // A stem changes only to one that holds the card's number, so only its holder counts as read.
  for (CardId id = world_.last_card(); id > 0 && world_.card(id)->filed_at >= since; --id) {
    if (world_.card(id)->stem != stem) continue;
    read({StreamKind::card, id});
    return true;
  }
  return false;
}

void Decision::emit(Event event) {
  emit({StreamKind::card, current_}, std::move(event));
}

void Decision::emit(Stream stream, Event event) {
  read(stream);
  Record record{.time = now_, .stream = stream, .card = current_, .event = std::move(event)};
  world_ = evolve(std::move(world_), record);
  result_.events.push_back({stream, current_, std::move(record.event), by_engine_});
}

DecisionResult Decision::finish() && {
  for (const auto& [kind, id] : read_) {
    const Stream stream{kind, id};
    result_.reads.push_back({stream, before_.version(stream)});
  }
  return std::move(result_);
}

const Card& head_of(Decision& decision) {
  return *decision.card(decision.card().head());
}

std::vector<CardId> cards_among(Decision& decision, std::vector<CardId> cards,
                                const std::function<bool(const Card&)>& is_so) {
  std::erase_if(cards, [&](CardId id) { return !is_so(*decision.card(id)); });
  return cards;
}

std::vector<CardId> open_subcards(Decision& decision) {
  return cards_among(decision, decision.card().subcards, &Card::is_open);
}

std::vector<CardId> open_parts(Decision& decision) {
  return cards_among(decision, parts_of(decision, decision.card()), &Card::is_open);
}

}  // namespace grid::rules
