// The commands that start work and stay with it.

#include "cli/commands/work.hpp"

#include <fmt/core.h>

#include "cli/commands/changes.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/follower.hpp"
#include "cli/commands/interrupt.hpp"
#include "cli/render/audit.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/json.hpp"
#include "cli/render/reports.hpp"
#include "cli/syntax/values.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/json.hpp"

namespace grid::cli {
namespace {

/// Well past the time that the daemon gives an agent to end.
constexpr Duration stop_limit = std::chrono::seconds(45);

/// Nothing if the input ends first. Enter alone takes the choice that changes none of the base.
std::optional<Delivery> ask_for_delivery(Console& console, const Briefing& briefing) {
  using enum Delivery;
  std::vector<Row> rows;
  for (const Delivery delivery : {branch, merge, merge_push, push, pr, draft_pr}) {
    rows.push_back({{std::string(name_of(delivery)), Tone::accent},
                    {delivery_promise(delivery, briefing.base_ref)}});
  }
  console.print("This repository has a remote. What should Grid do with finished work?\n" +
                indented(render_table(rows, console.style()), "  "));
  while (const auto typed = console.ask("Delivery [branch]: ")) {
    // A letter is enough only for those that push nothing.
    for (const Delivery delivery : {branch, merge}) {
      if (name_of(delivery).starts_with(lower_ascii(*typed))) return delivery;
    }
    const Result<Delivery> chosen = parse_enum<Delivery>(*typed, "delivery");
    if (chosen) return *chosen;
    console.print("  " + safe_line(chosen.error().hint) + "\n");
  }
  return std::nullopt;
}

Result<> settle_delivery(Context& context, Briefing& briefing) {
  const bool is_open = briefing.delivery_is_open && !context.arguments.has("delivery");
  if (!is_open || context.json || !context.console.can_ask()) return {};
  const auto chosen = ask_for_delivery(context.console, briefing);
  if (!chosen) return {};
  const ConfigSetRequest request{.key = "delivery", .value = std::string(name_of(*chosen))};
  GRID_TRY(context.client.call<SettingList>(request));
  briefing.delivery = *chosen;
  context.console.print("\n");
  return {};
}

Result<Tried> try_commands(Context& context, const Briefing& briefing) {
  Console& console = context.console;
  if (!context.json) {
    console.print(fmt::format("\nTrying {} on {}. Ctrl+C leaves that to the first card.\n",
                              briefing.test_command.empty()    ? "set-up"
                              : briefing.setup_command.empty() ? "the tests"
                                                               : "set-up and the tests",
                              safe_line(briefing.base_ref)));
  }
  const Time began = now();
  const auto show = [&](std::uint64_t done, std::uint64_t /*total*/) -> Result<> {
    if (!console.is_terminal(Channel::errors)) return {};
    console.show_status(Channel::errors,
                        fmt::format("{}… {}\n", done == 0 ? "Setting up" : "Testing",
                                    format_duration(now() - began)));
    return {};
  };
  return context.client.call<Tried>(TryRequest{}, {.outlet = Outlet{.progress = show}});
}

bool is_settled(const LogPage& page) {
  return !page.more && page.card && page.card->settled;
}

void print_summary(Context& context, const CardView& card) {
  context.answer(card, render_summary(card, context.console.style()));
}

/// Under --json the card stands beside the error, since a script may not know its number yet.
Result<Exit> time_out(Context& context, const std::string& ref, const Box<CardView>& card) {
  Error error{
      ErrorKind::timeout, "timeout",
      fmt::format("the time is up, and the work on card {} goes on", ref),
      fmt::format("follow it with `gridctl watch {0}`, or end it with `gridctl stop {0}`", ref)};
  if (card && card->stage == Stage::inbox) {
    error.message = fmt::format("the time is up, and card {} has not started", ref);
    error.hint = trim(render_next_step(*card, {}));
  }
  if (!context.json) return Failure(error);
  context.console.print(with_member(to_json(error), {"card", card ? to_json(*card) : "null"}) +
                        "\n");
  return Exit::timeout;
}

/// After a Ctrl+C that stops no work.
Exit leave_card(Context& context, const std::string& ref, const Box<CardView>& card) {
  context.console.print_error(
      card && card->stage == Stage::inbox
          ? render_next_step(*card, {})
          : fmt::format("The work goes on. Come back to it with: gridctl watch {}\n", ref));
  return Exit::interrupted;
}

/// What `run` and `wait` end with. `seen` is the card as it was last seen.
Result<Exit> conclude(Context& context, const std::string& ref, const Box<CardView>& seen,
                      FollowEnd end) {
  const std::string card = seen ? std::to_string(seen->id) : safe_line(ref);
  if (end == FollowEnd::timed_out) return time_out(context, card, seen);
  if (end == FollowEnd::interrupted) return leave_card(context, card, seen);
  print_summary(context, *seen);
  if (!seen->resolution) return Exit::checkpoint;
  return is_done(*seen) && !misses_ux_gate(*seen) ? Exit::done : Exit::failed;
}

/// For Ctrl+C. A card that has just settled by itself refuses the stop, and that is as good.
Result<FollowEnd> stop_and_follow(Context& context, const std::string& ref, Follower& follower,
                                  const Follower::Reader& read) {
  const auto stopped = context.client.call<CardView>(StopRequest{ref});
  if (!stopped && stopped.error().kind != ErrorKind::refused) return Failure(stopped.error());
  context.console.print_error(stopped ? "Stopping, and keeping the work so far.\n"
                                      : printable(stopped.error().message) + "\n");
  const FollowEnd end = GRID_TRY(follower.follow(read, stop_limit));
  if (end == FollowEnd::finished || !stopped) return end;
  return still_stopping(ref);
}

Result<Exit> follow_mission(Context& context, const CardView& card, const Staying& staying) {
  const std::string ref = std::to_string(card.id);
  Follower follower(context, {.ref = ref, .from_now = staying.from_now, .with_activity = true},
                    Progress::shown);
  const Follower::Reader read = [&](const LogPage& page) {
    follower.show_feed(page);
    return is_settled(page);
  };
  FollowEnd end = GRID_TRY(follower.follow(read, staying.limit));
  if (end == FollowEnd::interrupted) end = GRID_TRY(stop_and_follow(context, ref, follower, read));
  if (follower.has_audience()) context.tell("\n");
  follower.show_closing();
  return conclude(context, ref, follower.card().value_or(card), end);
}

Result<Exit> take_up_again(Context& context, Ask ask, std::string_view done) {
  Staying staying = GRID_TRY(staying_of(context.arguments));
  staying.from_now = true;
  return set_going(context, std::move(ask), staying, done);
}

}  // namespace

Result<Exit> init_project(Context& context) {
  const Arguments& arguments = context.arguments;
  InitRequest request{.name = arguments.text("name"),
                      .base_ref = arguments.text("base"),
                      .test_command = arguments.value("test"),
                      .setup_command = arguments.value("setup")};
  request.delivery = GRID_TRY(enum_of<Delivery>(arguments, "delivery"));
  auto briefing = GRID_TRY(context.client.call<Briefing>(request));
  GRID_TRY(settle_delivery(context, briefing));
  if (!context.json) context.console.print(render_briefing(briefing, context.console.style()));

  std::optional<Tried> tried;
  const bool has_commands = !briefing.test_command.empty() || !briefing.setup_command.empty();
  if (has_commands && !arguments.is_on("no-try")) tried = GRID_TRY(try_commands(context, briefing));
  std::string text = tried ? render_tried(*tried, context.console.style()) : "";
  if (!tried || tried->health != Health::failed)
    text += "\nStart something with: gridctl run \"GOAL\"\n";
  return context.answer_with(
      with_member(to_json(briefing), {"tried", tried ? to_json(*tried) : "null"}), text);
}

Result<Briefing> prepare_project(Context& context, const BriefRequest& request) {
  auto briefing = GRID_TRY(context.client.call<Briefing>(request));
  GRID_TRY(settle_delivery(context, briefing));
  return briefing;
}

Result<Staying> staying_of(const Arguments& arguments) {
  GRID_TRY(check_apart(arguments, "detach", {"timeout"}));
  return Staying{arguments.is_on("detach"), GRID_TRY(timeout_of(arguments))};
}

Result<Exit> set_going(Context& context, Ask ask, const Staying& staying, std::string_view done) {
  // From before the card exists, so that no Ctrl+C can leave it running unseen.
  const InterruptCatcher catcher;
  const auto card = GRID_TRY(context.client.call<CardView>(std::move(ask)));
  if (staying.detaches) return report_change(context, done, card);
  return follow_mission(context, card, staying);
}

Result<Exit> land_card(Context& context) {
  const Arguments& arguments = context.arguments;
  return take_up_again(context, LandRequest{arguments.operand(0), arguments.is_on("push")},
                       "Landing");
}

Result<Exit> recheck_card(Context& context) {
  return take_up_again(context, RecheckRequest{context.arguments.operand(0)}, "Checking");
}

Result<Exit> wait_for_card(Context& context) {
  const auto limit = GRID_TRY(timeout_of(context.arguments));
  const std::string ref = context.arguments.operand(0);
  const InterruptCatcher catcher;
  const bool draws_tree = context.telling_style().colour;
  Follower follower(context, {.ref = ref, .from_now = true, .with_activity = draws_tree},
                    Progress::shown);
  const FollowEnd end = GRID_TRY(follower.follow(is_settled, limit));
  follower.show_closing();
  return conclude(context, ref, follower.card(), end);
}

Result<Exit> watch_feed(Context& context) {
  const std::string ref = context.arguments.operand(0);
  if (ref.empty() && !context.json && context.console.style().colour)
    return keep_board_live(context);
  const InterruptCatcher catcher;
  Follower follower(context, {.ref = ref, .from_now = ref.empty(), .with_activity = !context.json},
                    context.json ? Progress::hidden : Progress::shown);
  Box<WaitingView> summarised;
  const FollowEnd end = GRID_TRY(follower.follow([&](const LogPage& page) {
    const bool is_over = is_settled(page) && page.card->resolution;
    if (context.json) {
      context.console.print(render_json_lines(page));
      return is_over;
    }
    follower.show_feed(page, ref.empty());
    if (is_over || (is_settled(page) && page.card->waiting != summarised)) {
      context.console.print("\n");
      follower.show_closing();
      const std::string summary = render_summary(*page.card, context.console.style());
      context.console.print(summary + (is_over ? "" : "\n"));
    }
    if (page.card) summarised = is_settled(page) ? page.card->waiting : std::nullopt;
    return is_over;
  }));
  if (end != FollowEnd::interrupted) return Exit::done;
  // The summary of a card that waits has named its commands.
  const Box<CardView>& card = follower.card();
  if (context.json || !card || summarised) return Exit::interrupted;
  return leave_card(context, std::to_string(card->id), card);
}

Result<Exit> stop_card(Context& context) {
  return stop_and_wait(context, {context.arguments.operand(0)});
}

Failure still_stopping(const std::string& ref) {
  return failed("still_stopping", fmt::format("card {} was told to stop and has not yet", ref),
                "see how it ends with: gridctl wait " + ref);
}

Result<CardView> stop_until_settled(Context& context, const StopRequest& request) {
  auto card = GRID_TRY(context.client.call<CardView>(request));
  if (!card.settled) {
    if (request.grace > Duration{}) {
      context.tell(fmt::format("Live runs get {} to finish. To end them now: gridctl stop {}\n",
                               format_duration(request.grace), card.id));
    }
    Follower follower(context, {.ref = std::to_string(card.id), .from_now = true}, Progress::shown);
    GRID_TRY(follower.follow(is_settled, request.grace + stop_limit));
    card = follower.card().value_or(card);
  }
  return card;
}

Result<Exit> stop_and_wait(Context& context, const StopRequest& request) {
  const CardView card = GRID_TRY(stop_until_settled(context, request));
  if (!card.settled) {
    context.console.warn(fmt::format(
        "the stop is recorded, but the card is still winding down; see: gridctl wait {}", card.id));
  }
  print_summary(context, card);
  return Exit::done;
}

}  // namespace grid::cli
