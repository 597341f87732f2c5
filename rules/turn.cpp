#include "rules/turn.hpp"

namespace grid::rules {

void Turn::read(Stream stream) {
  const StreamVersion seen{stream, before_.version(stream)};
  if (!contains(decision_.reads, seen)) decision_.reads.push_back(seen);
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

const Card& Turn::card() {
  read({StreamKind::card, decision_.card});
  return *world_.card(decision_.card);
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

CardId Turn::number_a_card() {
  // Its first event reads its stream at version 0, so two cards never get one number.
  decision_.card = world_.last_card() + 1;
  return decision_.card;
}

bool Turn::stem_is_taken(std::string_view stem, Time since) const {
  // Stems never change, so these need not count as read.
  for (CardId id = world_.last_card(); id > 0 && world_.card(id)->filed_at >= since; --id) {
    if (world_.card(id)->stem == stem) return true;
  }
  return false;
}

void Turn::emit(Event event) {
  emit({StreamKind::card, decision_.card}, std::move(event));
}

void Turn::emit(Stream stream, Event event) {
  read(stream);
  Record record{.time = now_, .stream = stream, .card = decision_.card, .event = std::move(event)};
  world_ = evolve(std::move(world_), record);
  decision_.events.push_back({stream, std::move(record.event), by_engine_});
}

}  // namespace grid::rules
