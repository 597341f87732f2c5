#include "actors/services.hpp"

#include "effects/context/further_edits.hpp"
#include "events/home.hpp"

namespace grid::actors {
namespace {

/// One that is still on its way to the store.
std::optional<std::string> unstored_text(const Blobs& blobs, const Blob& blob) {
  for (const Blobs::Entry& entry : blobs.entries()) {
    if (entry.id == blob.id) return entry.salted->substr(Blobs::salt_bytes);
  }
  return std::nullopt;
}

/// The text may be such a one, or none at all.
Result<std::string> content_of(const store::Log& log, const Blobs& blobs, const Blob& blob) {
  if (auto text = unstored_text(blobs, blob)) return std::move(*text);
  return GRID_TRY(log.text(blob)).value_or("");
}

Result<CardText> edited_text(const store::Log& log, const CardText& text, const TextEdit& edit,
                             Blobs& blobs) {
  const std::string before = GRID_TRY(content_of(log, blobs, text.file));
  const std::string after = GRID_TRY(edit_text(before, edit));
  if (after == before) return text;
  return CardText{blobs.add(after), markdown::outline_of(body_of(after))};
}

CardText text_after(const rules::World& world, const rules::DecisionResult& decision, CardId id) {
  CardText text = world.card(id) == nullptr ? CardText{} : world.card(id)->text;
  for (const rules::DecidedEvent& decided : decision.events) {
    const auto* written = decided.event.as<CardWritten>();
    if (written != nullptr && decided.card == id) text = written->text;
  }
  return text;
}

Result<std::vector<FurtherText>> further_texts(const store::Log& log, const rules::World& world,
                                               replay::Batch& batch) {
  std::map<CardId, CardText> texts;
  const BlobReader read = [&](const Blob& blob) {
    const auto text = unstored_text(batch.blobs, blob);
    return text ? *text : blob_reader(log)(blob);
  };
  for (const auto& [card, edit] : further_edits(world, batch.decision, read)) {
    CardText& text = texts.try_emplace(card, text_after(world, batch.decision, card)).first->second;
    text = GRID_TRY(edited_text(log, text, edit, batch.blobs));
  }
  std::vector<FurtherText> further;
  for (const auto& [card, text] : texts) further.push_back({card, text});
  return further;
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

Submit ending(const rules::Operation& operation, Proposal proposal) {
  return {id_of_ending(operation.seq), rules::engine(), operation.intent.card, operation.seq,
          std::move(proposal)};
}

std::string id_of_ending(Seq operation) {
  return "end of operation " + std::to_string(operation);
}

Result<replay::Batch> prepare(const Services& services, const rules::World& world,
                              const Submit& command) {
  const Proposal& proposal = command.proposal;
  replay::Batch batch{.command_id = command.id,
                      .author = command.author,
                      .cause = command.cause,
                      .command = {services.now(), command.card, proposal.action},
                      .blobs = proposal.blobs};
  batch.command.checkpoint = proposal.checkpoint;
  const rules::Card* card = world.card(command.card);
  if (proposal.edit && card != nullptr) {
    batch.command.text =
        GRID_TRY(edited_text(services.log, card->text, *proposal.edit, batch.blobs));
  }
  batch.decision = GRID_TRY(rules::decide(world, batch.command, batch.author));
  batch.command.further_texts = GRID_TRY(further_texts(services.log, world, batch));
  if (!batch.command.further_texts.empty()) {
    batch.decision = GRID_TRY(rules::decide(world, batch.command, batch.author));
  }
  return batch;
}

}  // namespace grid::actors
