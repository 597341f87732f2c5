#include "actors/services.hpp"

#include "effects/work/site.hpp"
#include "events/home.hpp"

namespace grid::actors {
namespace {

Result<CardText> edited_text(const store::Log& log, const rules::Card& card, const TextEdit& edit,
                             Blobs& blobs) {
  const std::string before = GRID_TRY(log.text(card.text.file)).value_or("");
  const std::string after = GRID_TRY(edit_text(before, edit));
  if (after == before) return card.text;
  return CardText{blobs.add(after), markdown::outline_of(body_of(after))};
}

}  // namespace

BlobReader blob_reader(const store::Log& log) {
  return [&log](const Blob& blob) -> std::string {
    auto text = log.text(blob);
    if (!text) return "[" + text.error().message + "]";
    return std::move(*text).value_or(std::string(erased_text));
  };
}

Submit from_engine(CardId card, Seq cause, Proposal proposal) {
  return {random_bytes(16), rules::engine(), card, cause, std::move(proposal)};
}

Result<replay::Batch> prepare(const Services& services, const rules::World& world,
                              const Submit& command) {
  const Proposal& proposal = command.proposal;
  replay::Batch batch{.command_id = command.id,
                      .author = command.author,
                      .cause = command.cause,
                      .command = {services.now(), command.card, proposal.action},
                      .blobs = proposal.blobs};
  const rules::Card* card = world.card(command.card);
  if (proposal.edit && card != nullptr) {
    batch.command.text = GRID_TRY(edited_text(services.log, *card, *proposal.edit, batch.blobs));
  }
  batch.decision = GRID_TRY(rules::decide(world, batch.command, batch.author));
  return batch;
}

}  // namespace grid::actors
