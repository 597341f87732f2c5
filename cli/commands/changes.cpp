// The commands that change one card and return at once.

#include <limits>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/render/cards.hpp"
#include "cli/syntax/values.hpp"
#include "events/json.hpp"

namespace grid::cli {
namespace {

Result<Exit> change(Context& context, std::string_view done, Ask ask) {
  const auto card = GRID_TRY(context.client.call<CardView>(std::move(ask)));
  context.console.print(context.json ? to_json(card) + "\n"
                                     : render_change(done, card, context.console.style()));
  return Exit::done;
}

/// For what agents call: they have no use for advice on following their own card.
Result<Exit> acknowledge(Context& context, std::string_view done, Ask ask) {
  const auto card = GRID_TRY(context.client.call<CardView>(std::move(ask)));
  context.console.print(context.json ? to_json(card) + "\n"
                                     : std::string(done) + " #" + std::to_string(card.id) + ".\n");
  return Exit::done;
}

Result<bool> starts_at_once(const Arguments& arguments) {
  const Stage stage = GRID_TRY(enum_of<Stage>(arguments, "stage")).value_or(Stage::inbox);
  if (stage == Stage::inbox || stage == Stage::prepare) return stage == Stage::prepare;
  return bad_input("unknown_value", "a card cannot be filed in " + std::string(name_of(stage)),
                   "choose from inbox, prepare");
}

Result<> confirm_deletion(Context& context, const CardView& card) {
  if (context.json || !context.console.can_ask()) {
    return bad_input("needs_confirmation", "there is nobody to ask before deleting the card",
                     "confirm it with: gridctl card delete " + std::to_string(card.id) + " --yes");
  }
  const std::string question = "Delete " + headline(card, context.console.style()) + "? [y/N] ";
  const std::string answer = lower_ascii(context.console.ask(question).value_or(""));
  if (answer == "y" || answer == "yes") return {};
  return failed("not_confirmed", "the card was not deleted", "answer y to delete it");
}

}  // namespace

Result<Exit> new_card(Context& context) {
  const Arguments& arguments = context.arguments;
  NewCardRequest request{.title = arguments.operand(0)};
  request.changes = GRID_TRY(card_changes_of(arguments));
  request.start = GRID_TRY(starts_at_once(arguments));
  request.body = GRID_TRY(body_of(arguments)).value_or("");
  return change(context, "Filed", std::move(request));
}

Result<Exit> edit_card(Context& context) {
  const Arguments& arguments = context.arguments;
  EditCardRequest request{.ref = arguments.operand(0), .title = arguments.value("title")};
  request.changes = GRID_TRY(card_changes_of(arguments));
  request.body = GRID_TRY(body_of(arguments));
  if (!request.title && !request.body && request.changes == CardChanges{}) {
    return bad_input("missing_flag", "card edit was given nothing to change",
                     "see its flags with: gridctl card edit --help");
  }
  return change(context, "Changed", std::move(request));
}

Result<Exit> move_card(Context& context) {
  const Arguments& arguments = context.arguments;
  const Stage to = GRID_TRY(parse_enum<Stage>(arguments.operand(1), "stage"));
  return change(context, "Moved", MoveRequest{arguments.operand(0), to, arguments.text("message")});
}

Result<Exit> delete_card(Context& context) {
  const std::string ref = context.arguments.operand(0);
  if (context.arguments.is_on("yes")) return change(context, "Deleted", DeleteRequest{ref});
  const auto card = GRID_TRY(context.client.call<CardView>(ShowRequest{ref}));
  GRID_TRY(confirm_deletion(context, card));
  return change(context, "Deleted", DeleteRequest{std::to_string(card.id)});
}

Result<Exit> restore_card(Context& context) {
  return change(context, "Restored", RestoreRequest{context.arguments.operand(0)});
}

Result<Exit> fork_card(Context& context) {
  const Arguments& arguments = context.arguments;
  // Here --at says where the fork starts from. It is filed in the present.
  ForkRequest request{.ref = arguments.operand(0),
                      .from = *std::exchange(context.client.moment, std::nullopt),
                      .note = arguments.text("message")};
  request.changes = GRID_TRY(card_changes_of(arguments));
  return change(context, "Forked as", std::move(request));
}

Result<Exit> tick_task(Context& context) {
  const std::string typed = context.arguments.operand(1);
  const auto task = parse_count(typed);
  if (!task || *task == 0 || *task > std::numeric_limits<std::uint32_t>::max()) {
    return bad_input("bad_task", in_quotes(typed) + " is not a task's number",
                     "tasks count from 1");
  }
  return acknowledge(context, "Ticked task " + std::to_string(*task) + " of",
                     TickRequest{context.arguments.operand(0), static_cast<std::uint32_t>(*task)});
}

Result<Exit> approve_card(Context& context) {
  const Arguments& arguments = context.arguments;
  return change(context, "Approved",
                ApproveRequest{arguments.operand(0), arguments.text("commit")});
}

Result<Exit> request_changes(Context& context) {
  const Arguments& arguments = context.arguments;
  return change(context, "Sent back",
                ChangesRequest{arguments.operand(0), arguments.text("message")});
}

Result<Exit> answer_question(Context& context) {
  const Arguments& arguments = context.arguments;
  return change(context, "Answered", AnswerRequest{arguments.operand(0), arguments.operand(1)});
}

Result<Exit> retry_card(Context& context) {
  const Arguments& arguments = context.arguments;
  return change(context, "Retrying", RetryRequest{arguments.operand(0), arguments.text("message")});
}

Result<Exit> reject_card(Context& context) {
  const Arguments& arguments = context.arguments;
  return change(context, "Rejected",
                RejectRequest{.ref = arguments.operand(0),
                              .keep_branch = arguments.is_on("keep-branch"),
                              .why = arguments.text("message")});
}

Result<Exit> add_note(Context& context) {
  const Arguments& arguments = context.arguments;
  return acknowledge(context, "Noted on",
                     NoteRequest{arguments.text("card"), arguments.operand(0)});
}

Result<Exit> send_heartbeat(Context& context) {
  return acknowledge(context, "Counted as activity on",
                     HeartbeatRequest{context.arguments.text("card")});
}

}  // namespace grid::cli
