// The commands that only read.

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/follower.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/reports.hpp"
#include "cli/syntax/values.hpp"
#include "events/json.hpp"

namespace grid::cli {
namespace {

Result<Exit> print_card(Context& context, const ShowRequest& request) {
  const auto card = GRID_TRY(context.client.call<CardView>(request));
  context.console.print(context.json ? to_json(card) + "\n"
                                     : render_card(card, context.console.style()));
  return Exit::done;
}

std::string board_json(const std::vector<CardView>& cards) {
  std::vector<CardView> waiting;
  std::vector<CardView> running;
  for (const CardView& card : cards) {
    if (card.waiting) waiting.push_back(card);
    if (is_under_way(card)) running.push_back(card);
  }
  return fmt::format(R"({{"waiting":{},"running":{},"cards":{}}})", json_list(waiting),
                     json_list(running), json_list(cards));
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
  if (context.json) {
    context.console.print(R"({"output":)" + json_string(text) + "}\n");
  } else if (context.console.is_terminal(Channel::output)) {
    context.console.print(indented(printable(text), ""));
  } else {
    context.console.print(text);
  }
  return Exit::done;
}

}  // namespace

Result<Exit> show_status(Context& context) {
  const std::string ref = context.arguments.operand(0);
  if (!ref.empty()) return print_card(context, {.ref = ref});
  const auto list = GRID_TRY(context.client.call<CardList>(ListRequest{}));
  context.console.print(context.json ? board_json(list.cards) + "\n"
                                     : render_board(list.cards, context.console.style()));
  return Exit::done;
}

Result<Exit> list_cards(Context& context) {
  const Arguments& arguments = context.arguments;
  const auto stage = GRID_TRY(enum_of<Stage>(arguments, "stage"));
  const ListRequest request{.stage = stage,
                            .type = arguments.text("type"),
                            .ready = arguments.is_on("ready"),
                            .waiting = arguments.is_on("waiting"),
                            .search = arguments.text("search"),
                            .all = arguments.is_on("all") || stage == Stage::closed};
  const auto list = GRID_TRY(context.client.call<CardList>(request));
  context.console.print(context.json ? json_list(list.cards) + "\n"
                                     : render_card_list(list.cards, context.console.style()));
  return Exit::done;
}

Result<Exit> show_card(Context& context) {
  return print_card(context, {.ref = context.arguments.operand(0), .with_body = true});
}

Result<Exit> show_diff(Context& context) {
  const DiffRequest request{context.arguments.operand(0)};
  const std::string diff = GRID_TRY(context.client.call<Output>(request)).text;
  if (context.json) {
    context.console.print(R"({"diff":)" + json_string(diff) + "}\n");
  } else if (context.console.is_terminal(Channel::output)) {
    context.console.print(diff.empty() ? "No changes.\n"
                                       : render_diff(diff, context.console.style()));
  } else {
    context.console.print(diff);
  }
  return Exit::done;
}

Result<Exit> show_log(Context& context) {
  if (context.arguments.has("output")) return show_output(context);
  const bool follows = context.arguments.is_on("follow");
  if (follows) GRID_TRY(check_apart(context.arguments, "follow", {"at"}));
  Follower follower(context, GRID_TRY(log_request_of(context.arguments)), Progress::hidden);
  GRID_TRY(follower.follow([&](const LogPage& page) {
    context.console.print(context.json ? render_json_lines(page)
                                       : render_log(page, context.console.style()));
    return !page.more && !follows;
  }));
  return Exit::done;
}

}  // namespace grid::cli
