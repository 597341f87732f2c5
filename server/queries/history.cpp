// The log, a page at a time.

#include <fmt/core.h>

#include <algorithm>

#include "effects/views/views.hpp"
#include "events/support/json.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

constexpr std::size_t most_records = 1000;
constexpr std::size_t most_quoted_bytes = 8 * limits::mib;
constexpr Duration longest_wait{60'000};

bool is_of_type(std::string_view type, const std::string& wanted) {
  return wanted.empty() || type == wanted || type.starts_with(wanted + ".");
}

Result<> check_type(const std::string& wanted) {
  const std::vector<std::string> types = event_types();
  const auto fits = [&](const std::string& type) { return is_of_type(type, wanted); };
  if (std::any_of(types.begin(), types.end(), fits)) return {};
  return bad_input("unknown_value",
                   fmt::format("there is no event type \"{}\"", shorten(wanted, 40)),
                   suggest(wanted, types));
}

/// The records up to the visit's world, so that they and the card agree.
Result<> fill(LogPage& page, const RequestContext& context, const LogRequest& ask, CardId card) {
  std::size_t quoted_bytes = 0;
  const auto take = [&](const Record& record) {
    if (record.seq > context.world.seq()) return false;
    if (record.time < ask.since || !is_of_type(type_of(record.event), ask.type)) return true;
    page.more = page.records.size() == most_records || quoted_bytes > most_quoted_bytes;
    if (page.more) return false;
    page.records.push_back(record);
    page.records.back().command.reset();
    quoted_bytes += context.quote(record, page.quotations);
    return true;
  };
  const store::Log& log = context.log;
  GRID_TRY(card == 0 ? log.scan(ask.after, take)
                     : log.scan_cards(context.world.card(card)->family(), ask.after, take));
  if (page.more) page.after = page.records.back().seq;
  return {};
}

Result<> await_news(LogPage& page, RequestContext& context, const LogRequest& ask, CardId card) {
  AwaitNews wish{.card = card, .after = ask.after};
  const bool has_news = ask.from_now || context.world.seq() > ask.after;
  if (!has_news) wish.patience = std::min(ask.wait, longest_wait);
  if (ask.with_activity && !ask.from_now) wish.activity_after = ask.activity_after;
  News news = GRID_TRY(context.await_news(wish));
  page.activity = std::move(news.activity);
  page.activity_after = news.activity_after;
  return {};
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const LogRequest& ask, Views& views) {
  const CardId card = ask.ref.empty() ? 0 : GRID_TRY(context.card_named(ask.ref));
  GRID_TRY(check_type(ask.type));
  LogPage page;
  if (context.is_present()) GRID_TRY(await_news(page, context, ask, card));
  page.after = std::max(context.world.seq(), ask.after);
  if (!ask.from_now && context.world.seq() > ask.after) GRID_TRY(fill(page, context, ask, card));
  if (card == 0 || page.more) return page;
  page.card = context.view(card);
  // Whoever has waited for a mission may read its handoff at once.
  const auto& mission = page.card->mission;
  if (context.is_present() && page.card->settled && mission && mission->policy.handoff) {
    views.write_now(context.world, card);
  }
  if (ask.with_activity) page.mission = context.mission(card);
  return page;
}

Result<Outcome> answer(RequestContext& context, const OutputRequest& ask) {
  const std::string hint = "find one with `gridctl log --type command.ran` or `--type run`";
  if (ask.seq == 0 || ask.seq > context.world.seq()) {
    return bad_input("unknown_event", fmt::format("there is no event {}", ask.seq), hint);
  }
  const Event event = GRID_TRY(context.log.record(ask.seq)).event;
  const BlobReader& read = context.read;
  if (const auto* ran = event.as<CommandRan>()) return Output{read(ran->run.output)};
  if (const auto* launched = event.as<RunLaunched>()) return Output{read(launched->prompt)};
  if (const auto* ended = event.as<RunEnded>(); ended != nullptr && ended->transcript) {
    return Output{read(*ended->errors) + read(*ended->transcript)};
  }
  return bad_input("no_output", fmt::format("event {} ({}) has no output", ask.seq, type_of(event)),
                   hint);
}

}  // namespace grid::server
