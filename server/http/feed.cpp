#include "server/http/feed.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "events/sentences/sentence.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"
#include "server/http/dispatching.hpp"
#include "server/request_context.hpp"

namespace grid::server::http {
namespace {

/// A client that has gone is noticed only by writing to it.
constexpr Duration longest_silence = std::chrono::seconds(15);

enum class Absent { left_out, included };

/// Appends their array. Deleted and hidden cards are the absent ones.
void add_cards(std::string& json, RequestContext& context, const std::vector<CardId>& cards,
               Absent absent) {
  json += '[';
  for (const CardId card : cards) {
    context.world = context.world.for_browsing();  // Or all archived cards would be in memory.
    const CardView view = context.view(card);
    if (absent == Absent::left_out && (view.deleted || view.hidden)) continue;
    json.append(to_slim_json(view)).append(",");
  }
  if (json.back() == ',') json.pop_back();
  json += ']';
}

std::vector<CardId> all_cards(const rules::World& world) {
  std::vector<CardId> cards(world.last_card());
  std::iota(cards.begin(), cards.end(), 1);
  return cards;
}

/// The cards whose views may be other than they were before these records.
std::vector<CardId> touched_by(const std::vector<Record>& records, const rules::World& world) {
  std::set<CardId> changed;
  std::set<CardId> related;
  bool was_renamed = false;
  for (const Record& record : records) {
    was_renamed |= is_one_of<ProjectRenamed, ProjectRemoved>(record.event);
    const rules::Card* card = world.card(record.card);
    if (card == nullptr || !changed.insert(card->id).second) continue;
    related.insert(card->parent);
    related.insert(card->subcards.begin(), card->subcards.end());
  }
  const auto has_changed = [&](CardId card) { return changed.contains(card); };
  if (was_renamed) return all_cards(world);
  for (const rules::Card* card : world.cards_in_memory()) {
    if (std::any_of(card->blocked_by.begin(), card->blocked_by.end(), has_changed))
      related.insert(card->id);
  }
  related.merge(changed);
  related.erase(0);
  return {related.begin(), related.end()};
}

Result<std::string> change_event(Dispatcher& dispatcher, const LogPage& page) {
  RequestContext context = dispatcher.context_for({});  // At least as new as the page.
  std::string text =
      fmt::format("event: change\nid: {0}\ndata: {{\"seq\":{0},\"cards\":", page.after);
  add_cards(text, context, touched_by(page.records, context.world), Absent::included);
  return text + ",\"events\":" + to_json(page, sentence_json) + "}\n\n";
}

std::string activity_event(const std::vector<Activity>& activity) {
  std::vector<std::string> lines;
  for (const Activity& line : activity) {
    lines.push_back(fmt::format(R"({{"card":{},"run":{},"text":{}}})", line.card, line.run,
                                json_string(line.text)));
  }
  return "event: activity\ndata: [" + join(lines, ",") + "]\n\n";
}

Result<LogPage> read_page(Dispatcher& dispatcher, const LogRequest& ask) {
  return std::move(GRID_TRY(dispatch(dispatcher, {.ask = ask})).outcome.edit<LogPage>());
}

}  // namespace

Result<> send_board(Dispatcher& dispatcher, std::optional<Seq> at, Responder& responder) {
  RequestContext context = GRID_TRY(context_at(dispatcher, at));
  const rules::World& world = context.world;
  const std::string time = world.seq() == 0 ? "null" : json_string(format_time(world.time()));
  std::string json = fmt::format(R"({{"seq":{},"time":{},"cards":)", world.seq(), time);
  add_cards(json, context, all_cards(world), Absent::left_out);
  json += '}';
  return responder.send({}, json);
}

Result<> stream_events(Dispatcher& dispatcher, std::optional<Seq> after, Responder& responder) {
  const LogPage present = GRID_TRY(read_page(dispatcher, {.from_now = true}));
  if (after > present.after) {
    return bad_input("bad_moment", fmt::format("there is no event {} yet", *after),
                     "load the board again");
  }
  GRID_TRY(responder.begin({.type = "text/event-stream"}));
  GRID_TRY(responder.write(": open\n\n"));
  LogRequest ask{.after = after.value_or(present.after),
                 .wait = longest_silence,
                 .with_activity = true,
                 .activity_after = present.activity_after};
  while (true) {
    const LogPage page = GRID_TRY(read_page(dispatcher, ask));
    std::string news;
    if (!page.records.empty()) news += GRID_TRY(change_event(dispatcher, page));
    if (!page.activity.empty()) news += activity_event(page.activity);
    GRID_TRY(responder.write(news.empty() ? ": quiet\n\n" : news));
    ask.after = page.after;
    ask.activity_after = page.activity_after;
  }
}

}  // namespace grid::server::http
