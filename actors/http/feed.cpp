#include "actors/http/feed.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "actors/desk/visit.hpp"
#include "actors/http/asking.hpp"
#include "events/json.hpp"
#include "events/text.hpp"

namespace grid::actors::http {
namespace {

/// A client that has gone is noticed only by writing to it.
constexpr Duration longest_silence = std::chrono::seconds(15);

enum class Absent { left_out, included };

/// Appends their array. Deleted and hidden cards are the absent ones.
void add_cards(std::string& json, Desk& desk, const rules::World& world,
               const std::vector<CardId>& cards, Absent absent) {
  const Request none;
  json += '[';
  for (const CardId card : cards) {
    // A visit for each, or all archived cards would be in memory at once.
    const CardView view = Visit(desk, none, world, {}).view(card);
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
    was_renamed |= record.event.is<ProjectRenamed>();
    const rules::Card* card = world.card(record.card);
    if (card == nullptr || !changed.insert(card->id).second) continue;
    related.insert(card->parent);
    related.insert(card->subcards.begin(), card->subcards.end());
  }
  const auto has_changed = [&](CardId card) { return changed.contains(card); };
  if (was_renamed) return all_cards(world);
  for (const rules::Card* card : world.cards_at_hand()) {
    if (std::any_of(card->blocked_by.begin(), card->blocked_by.end(), has_changed))
      related.insert(card->id);
  }
  related.merge(changed);
  related.erase(0);
  return {related.begin(), related.end()};
}

Result<std::string> change_event(Desk& desk, const LogPage& page) {
  const rules::World world = desk.engine.look();  // At least as new as the page.
  std::string text =
      fmt::format("event: change\nid: {0}\ndata: {{\"seq\":{0},\"cards\":", page.after);
  add_cards(text, desk, world, touched_by(page.records, world), Absent::included);
  return text + ",\"events\":" + to_json(page) + "}\n\n";
}

std::string activity_event(const std::vector<Activity>& activity) {
  std::vector<std::string> lines;
  lines.reserve(activity.size());
  for (const Activity& line : activity) {
    lines.push_back(fmt::format(R"({{"card":{},"run":{},"text":{}}})", line.card, line.run,
                                json_string(line.text)));
  }
  return "event: activity\ndata: [" + join(lines, ",") + "]\n\n";
}

Result<LogPage> read_page(Desk& desk, const LogRequest& ask) {
  return std::move(GRID_TRY(ask_desk(desk, {.ask = ask})).outcome.edit<LogPage>());
}

}  // namespace

Result<> send_board(Desk& desk, std::optional<Seq> at, Responder& responder) {
  const rules::World world = GRID_TRY(world_at(desk, at));
  const std::string time = world.seq() == 0 ? "null" : json_string(format_time(world.time()));
  std::string json = fmt::format(R"({{"seq":{},"time":{},"cards":)", world.seq(), time);
  add_cards(json, desk, world, all_cards(world), Absent::left_out);
  json += '}';
  return responder.send({}, json);
}

Result<> stream_events(Desk& desk, std::optional<Seq> after, Responder& responder) {
  const LogPage present = GRID_TRY(read_page(desk, {.from_now = true}));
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
    const LogPage page = GRID_TRY(read_page(desk, ask));
    std::string news;
    if (!page.records.empty()) news += GRID_TRY(change_event(desk, page));
    if (!page.activity.empty()) news += activity_event(page.activity);
    GRID_TRY(responder.write(news.empty() ? ": quiet\n\n" : news));
    ask.after = page.after;
    ask.activity_after = page.activity_after;
  }
}

}  // namespace grid::actors::http
