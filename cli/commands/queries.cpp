// The commands that only read.

#include <fmt/core.h>

#include <cstdlib>

#include "cli/client/listing.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/follower.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/json.hpp"
#include "cli/render/reports.hpp"
#include "cli/syntax/values.hpp"
#include "events/home.hpp"
#include "events/support/json.hpp"
#include "events/support/limits.hpp"

namespace grid::cli {
namespace {

Result<Exit> print_card(Context& context, const ShowRequest& request) {
  const auto card = GRID_TRY(context.client.call<CardView>(request));
  return context.answer(card, render_card(card, context.console.style()));
}

Result<Time> start_of_slots(const Arguments& arguments) {
  if (const auto zone = arguments.value("zone")) {
    ::setenv("TZ", zone->c_str(), 1);  // A time without an offset is one of that zone.
  }
  const auto from = GRID_TRY(moment_of(arguments, "from"));
  if (!from) return now();
  if (!from->seq) return from->time;
  return bad_input("bad_time", "cannot read the time " + in_quotes(arguments.text("from")),
                   "give 2026-12-25, \"2026-12-25 14:30\" or 2026-12-25T14:30:00Z");
}

Result<std::uint32_t> count_of_slots(const Arguments& arguments) {
  constexpr std::uint32_t most = 1000;
  if (const auto count = parse_positive(arguments.value("count").value_or("5"), most))
    return *count;
  return bad_input("bad_count", "cannot list " + in_quotes(arguments.text("count")) + " times",
                   fmt::format("give --count a number from 1 to {}", most));
}

Result<LogRequest> log_request_of(const Arguments& arguments) {
  LogRequest request{.ref = arguments.operand(0)};
  if (const auto type = arguments.value("type")) request.type = GRID_TRY(parse_event_type(*type));
  if (const auto since = GRID_TRY(moment_of(arguments, "since"))) {
    request.after = since->seq.value_or(0);
    request.since = since->time;
  }
  return request;
}

Result<Exit> show_output(Context& context) {
  GRID_TRY(check_apart(context.arguments, "output", {"type", "since", "follow"}));
  const Seq seq = GRID_TRY(parse_seq(context.arguments.text("output")));
  const std::string text = GRID_TRY(context.client.call<Output>(OutputRequest{seq})).text;
  const bool is_read = context.console.is_terminal(Channel::output);
  return context.answer_with(json_object({{"output", json_string(text)}}),
                             is_read ? indented(printable(text), "") : text);
}

/// Prints nothing until all of it has come, so that a failure leaves no half of an array.
Result<> list_as_json(Context& context, const ListRequest& request) {
  constexpr std::size_t piece = 64 * limits::kib;
  std::vector<std::string> pieces{"["};
  std::string_view separator;
  GRID_TRY(list_each(context.client, request, [&](const CardView& card) {
    if (pieces.back().size() >= piece) pieces.emplace_back().reserve(piece + piece / 8);
    pieces.back().append(std::exchange(separator, ",")).append(to_json(card));
  }));
  pieces.back() += "]\n";
  for (const std::string& text : pieces) context.console.print(text);
  return {};
}

Result<> list_as_table(Context& context, const ListRequest& request) {
  CardTable table;
  GRID_TRY(list_each(context.client, request, [&](const CardView& card) { table.add(card); }));
  context.console.print(std::move(table).render(context.console.style()));
  return {};
}

}  // namespace

Result<Exit> show_status(Context& context) {
  const std::string ref = context.arguments.operand(0);
  return ref.empty() ? show_board(context) : print_card(context, {.ref = ref});
}

Result<Exit> show_slots(Context& context) {
  const Arguments& arguments = context.arguments;
  CronRequest request{.expression = arguments.operand(0), .zone = arguments.text("zone")};
  request.from = GRID_TRY(start_of_slots(arguments));
  request.count = GRID_TRY(count_of_slots(arguments));
  GRID_TRY(context.client.go_offline());
  const auto slots = GRID_TRY(context.client.call<Slots>(request));
  return context.answer(slots.times, join(slots.times, "\n") + "\n");
}

Result<Exit> list_cards(Context& context) {
  const Arguments& arguments = context.arguments;
  const auto stage = GRID_TRY(enum_of<Stage>(arguments, "stage"));
  const ListRequest request{.stage = stage,
                            .type = arguments.text("type"),
                            .ready = arguments.is_on("ready"),
                            .waiting = arguments.is_on("waiting"),
                            .search = arguments.text("search"),
                            .all = arguments.is_on("all") || stage == Stage::closed,
                            .ideas = arguments.is_on("ideas")};
  GRID_TRY(context.json ? list_as_json(context, request) : list_as_table(context, request));
  return Exit::done;
}

Result<Exit> show_card(Context& context) {
  return print_card(context, {.ref = context.arguments.operand(0), .with_body = true});
}

Result<Exit> show_diff(Context& context) {
  const DiffRequest request{context.arguments.operand(0), context.arguments.is_on("since-review")};
  const std::string diff = GRID_TRY(context.client.call<Output>(request)).text;
  const std::string document = json_object({{"diff", json_string(diff)}});
  if (!context.console.is_terminal(Channel::output)) return context.answer_with(document, diff);
  return context.answer_with(
      document, diff.empty() ? "No changes.\n" : render_diff(diff, context.console.style()));
}

Result<Exit> show_log(Context& context) {
  if (context.arguments.has("output")) return show_output(context);
  const bool follows = context.arguments.is_on("follow");
  GRID_TRY(check_apart(context.arguments, "follow", {"at"}));
  Follower follower(context, GRID_TRY(log_request_of(context.arguments)), Progress::hidden);
  GRID_TRY(follower.follow([&](const LogPage& page) {
    context.console.print(context.json ? render_json_lines(page)
                                       : render_log(page, context.console.style()));
    return !page.more && !follows;
  }));
  return Exit::done;
}

}  // namespace grid::cli
