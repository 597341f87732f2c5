#include "effects/notify/notice.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "events/support/json.hpp"
#include "events/support/text.hpp"
#include "rules/policy/checkpoints.hpp"
#include "rules/policy/notifications.hpp"

namespace grid::notify {
namespace {

std::string_view phrase_of(Notification kind) {
  switch (kind) {
    case Notification::start:
      return "has started";
    case Notification::complete:
      return "is done";
    case Notification::error:
      return "has run into a failure";
    case Notification::stall:
      return "has gone quiet";
    case Notification::checkpoint:
      break;
  }
  return "needs you";
}

std::string message_in(const Event& event, const BlobReader& read) {
  if (const auto* opened = event.as<CheckpointOpened>()) return spell_out(opened->message, read);
  if (const auto* skipped = event.as<FiringSkipped>())
    return "It did not fire: " + spell_out(skipped->reason, read);
  const auto* warned = event.as<BudgetWarned>();
  if (warned == nullptr) return {};
  return fmt::format("{} of the {}'s {} is spent.", format_money(warned->spent),
                     name_of(warned->scope), format_money(warned->limit));
}

std::string json_of(const Notice& notice, const rules::World& world, const Record& record) {
  const rules::Card& card = *world.card(record.card);
  const Mission* mission = card.effective_mission();
  const auto* opened = record.event.as<CheckpointOpened>();
  return fmt::format(
      R"({{"seq":{},"time":{},"notification":{},"project":{},"card":{},"title":{},"mission":{},)"
      R"("checkpoint":{},"message":{},"text":{}}})",
      record.seq, json_string(format_time(record.time)), json_string(name_of(notice.kind)),
      json_string(notice.project), card.id, json_string(card.title),
      mission == nullptr ? "null" : json_string(mission->id),
      opened == nullptr ? "null" : json_string(name_of(opened->kind)),
      json_string(notice.message()), json_string(notice.headline()));
}

}  // namespace

std::string Notice::message() const {
  constexpr std::size_t most_characters = 500;
  return shorten(one_line(question), most_characters);
}

std::optional<Notice> notice_of(const rules::World& world, const Record& record,
                                const BlobReader& read) {
  const std::optional<Notification> kind = rules::notification_due(world, record);
  if (!kind) return std::nullopt;
  const rules::Card& card = *world.card(record.card);
  Notice notice{.kind = *kind,
                .ways = world.project(card.project)->settings->notifying,
                .card = card.id,
                .heading = fmt::format("Card {} {}", card.id, phrase_of(*kind)),
                .project = world.workspace().project(card.project).name,
                .title = card.title,
                .question = message_in(record.event, read)};
  if (const auto* opened = record.event.as<CheckpointOpened>()) {
    for (const Note& option : opened->options) notice.options.push_back(spell_out(option, read));
    // Once the card has gone on, they would answer some other question.
    if (card.checkpoint && card.checkpoint->checkpoint == opened->checkpoint)
      notice.commands = rules::answering_commands(card);
  }
  notice.json = json_of(notice, world, record);
  return notice;
}

std::string escape_markup(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

}  // namespace grid::notify
