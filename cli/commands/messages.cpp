// A person leaves a message, and a live agent picks it up.

#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/syntax/values.hpp"
#include "events/support/files.hpp"
#include "events/support/json_fields.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string when_it_is_read(const CardView& card) {
  if (card.listens)
    return fmt::format("The agent at work on #{} reads it after its current step.\n", card.id);
  return fmt::format("Left for the agent's next turn on #{}.{}\n", card.id,
                     card.running ? " The run that is under way is not interrupted." : "");
}

std::string words_for_the_agent(const NewMessages& found) {
  if (found.messages.empty()) return {};
  return "A person has just left this on your card, with `gridctl say`. Where it differs from the "
         "card or the plan, go by it. Your final message must still be your whole report.\n\n" +
         join(found.messages, "\n\n") + "\n";
}

/// A hook that outlasts claude's own limit has its output thrown away.
CallOptions briefly() {
  const Clock::time_point limit = Clock::now() + std::chrono::seconds(10);
  return {.if_absent = IfAbsent::fail, .patience = [limit] { return Clock::now() < limit; }};
}

/// Only once they are printed, so that a failure on the way costs a repetition and no message.
Result<> confirm_hearing(Context& context, const NewMessages& found) {
  if (found.messages.empty() || context.console.lost_output()) return {};
  GRID_TRY(context.client.call<NewMessages>(HearRequest{found.up_to}, briefly()));
  return {};
}

Result<> hear_as_a_hook(Context& context) {
  const Json call = parse_json_line(read_all(STDIN_FILENO).value_or(""));
  const std::string event(text_in(call, "hook_event_name"));
  // A subagent would keep it from the one who writes the report.
  if (event.empty() || !text_in(call, "agent_id").empty()) return {};
  const auto found = GRID_TRY(context.client.call<NewMessages>(HearRequest{}, briefly()));
  if (found.messages.empty()) return {};
  Json reply;
  reply["hookSpecificOutput"] = {{"hookEventName", event},
                                 {"additionalContext", words_for_the_agent(found)}};
  context.console.print(json_line(reply) + "\n");
  return confirm_hearing(context, found);
}

}  // namespace

Result<Exit> leave_message(Context& context) {
  const SayRequest request{context.arguments.operand(0), context.arguments.operand(1)};
  const auto card = GRID_TRY(context.client.call<CardView>(request));
  std::string text = when_it_is_read(card);
  if (card.stage > Stage::doing) {
    text += fmt::format(
        "The work has left Doing. To have it changed: gridctl card move {} doing -m TEXT\n",
        card.id);
  }
  return context.answer(card, text);
}

Result<Exit> hear_messages(Context& context) {
  GRID_TRY(check_apart(context.arguments, "hook", {"json"}));
  if (context.arguments.is_on("hook")) {
    // The agent is not to be troubled, as when the daemon is away: the next call tries again.
    std::ignore = hear_as_a_hook(context);
    return Exit::done;
  }
  const auto found = GRID_TRY(context.client.call<NewMessages>(HearRequest{}, briefly()));
  context.answer(found, printable(words_for_the_agent(found)));
  GRID_TRY(confirm_hearing(context, found));
  return Exit::done;
}

}  // namespace grid::cli
