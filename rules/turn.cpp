#include "rules/turn.hpp"

namespace grid::rules {

Turn::Turn(const World& world, const Command& command, const Author& author)
    : Turn(world, command.card, command.time) {
  command_ = &command;
  author_ = &author;
}

Author Turn::author() const {
  return by_engine_ || author_ == nullptr ? engine() : *author_;
}

const Workspace& Turn::workspace() {
  read({StreamKind::workspace});
  return world_.workspace();
}

const Ledger& Turn::ledger() {
  read({StreamKind::ledger});
  return world_.ledger();
}

const Project* Turn::project(ProjectId id) {
  read({StreamKind::project, id});
  return world_.project(id);
}

Result<const Project*> Turn::known_project(ProjectId id) {
  if (const Project* found = project(id)) return found;
  return bad_input("unknown_project", "there is no such project", "run `gridctl init` first");
}

const Card& Turn::card() {
  return *neighbour(in_hand_);
}

const Card* Turn::neighbour(CardId id) {
  read({StreamKind::card, id});
  return world_.card(id);
}

const Run& Turn::run() {
  const RunId id = card().run->intent.run;
  read({StreamKind::run, id});
  return *world_.run(id);
}

const std::map<RunId, Run>& Turn::live_runs() {
  read({StreamKind::ledger});
  return world_.live_runs();
}

std::vector<const Learning*> Turn::learnings(ProjectId project) {
  read({StreamKind::project, project});
  std::vector<const Learning*> found;
  for (std::uint64_t id = 1; id <= world_.last_learning(); ++id) {
    const Learning* one = world_.learning(id);
    if (one->project == project && !one->is_forgotten) found.push_back(one);
  }
  return found;
}

const Learning* Turn::learning(std::uint64_t id) {
  const Learning* found = world_.learning(id);
  if (found != nullptr) read({StreamKind::project, found->project});
  return found;
}

std::uint64_t Turn::next_learning() {
  for (const ProjectEntry& entry : workspace().projects) read({StreamKind::project, entry.id});
  return world_.last_learning() + 1;
}

std::optional<CardText> Turn::further_text(CardId id) const {
  if (command_ == nullptr) return std::nullopt;
  for (const FurtherText& further : command_->further_texts) {
    if (further.card == id) return further.text;
  }
  return std::nullopt;
}

Result<> Turn::attempt(const std::function<Result<>()>& rule) {
  World world = world_;
  const std::size_t count = decision_.events.size();
  Result<> result = rule();
  if (!result) {
    world_ = std::move(world);
    decision_.events.resize(count);
  }
  return result;
}

CardId Turn::number_a_card() {
  // Its first event reads its stream at version 0, so two cards never get one number.
  in_hand_ = next_number();
  if (decision_.card == 0) decision_.card = in_hand_;
  return in_hand_;
}

bool Turn::stem_is_taken(std::string_view stem, Time since) {
  // A stem changes only to one that holds the card's number, so only its holder counts as read.
  for (CardId id = world_.last_card(); id > 0 && world_.card(id)->filed_at >= since; --id) {
    if (world_.card(id)->stem != stem) continue;
    read({StreamKind::card, id});
    return true;
  }
  return false;
}

void Turn::emit(Event event) {
  emit({StreamKind::card, in_hand_}, std::move(event));
}

void Turn::emit(Stream stream, Event event) {
  read(stream);
  Record record{.time = now_, .stream = stream, .card = in_hand_, .event = std::move(event)};
  world_ = evolve(std::move(world_), record);
  decision_.events.push_back({stream, in_hand_, std::move(record.event), by_engine_});
}

Decision Turn::finish() && {
  for (const auto& [kind, id] : read_) {
    const Stream stream{kind, id};
    decision_.reads.push_back({stream, before_.version(stream)});
  }
  return std::move(decision_);
}

}  // namespace grid::rules
