#include "cli/commands/changes.hpp"

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/feed.hpp"
#include "cli/setup/service.hpp"
#include "cli/syntax/values.hpp"
#include "events/home.hpp"

namespace grid::cli {
namespace {

Result<Exit> change(Context& context, std::string_view done, Ask ask) {
  return report_change(context, done, GRID_TRY(context.client.call<CardView>(std::move(ask))));
}

/// For what agents call: they have no use for advice on following their own card.
Result<Exit> acknowledge(Context& context, std::string_view done, Ask ask) {
  const auto card = GRID_TRY(context.client.call<CardView>(std::move(ask)));
  return context.answer(card, std::string(done) + " #" + std::to_string(card.id) + ".\n");
}

Result<> confirm_deletion(Context& context, const CardView& card) {
  const std::string others =
      card.subcards.empty() ? "" : " and its " + counted(card.subcards.size(), "subcard");
  if (context.json || !context.console.can_ask()) {
    return bad_input("needs_confirmation",
                     "there is nobody to ask before deleting the card" + others,
                     fmt::format("confirm it with: gridctl card delete {} --yes", card.id));
  }
  if (confirms(context.console, "Delete " + headline(card, context.console.style()) + others + "?"))
    return {};
  return failed("not_confirmed", "the card was not deleted", "answer y to delete it");
}

}  // namespace

Exit report_change(Context& context, std::string_view done, const CardView& card) {
  return context.answer(card, render_change(done, card, context.console.style()));
}

bool confirms(Console& console, const std::string& question) {
  const std::string answer = lower_ascii(console.ask(question + " [y/N] ").value_or(""));
  return answer == "y" || answer == "yes";
}

Result<Exit> edit_card(Context& context) {
  const Arguments& arguments = context.arguments;
  EditCardRequest request{.ref = arguments.operand(0),
                          .title = arguments.value("title"),
                          .links = links_of(arguments),
                          .project = arguments.text("project"),
                          .commit_message = arguments.text("commit-message")};
  request.changes = GRID_TRY(card_changes_of(arguments));
  request.body = GRID_TRY(body_of(arguments));
  request.attachments = GRID_TRY(uploads_of(arguments));
  if (request == EditCardRequest{.ref = request.ref}) {
    return bad_input("missing_flag", "card edit was given nothing to change",
                     "see its flags with: gridctl card edit --help");
  }
  const auto card = GRID_TRY(context.client.call<CardView>(request));
  if (card.fires && request.changes.schedule != ScheduleChanges{}) warn_unless_enabled(context);
  return report_change(context, "Changed", card);
}

Result<Exit> start_card(Context& context) {
  return change(context, "Started", StartRequest{context.arguments.operand(0)});
}

Result<Exit> choose_attempt(Context& context) {
  return change(context, "Chosen for", ChooseRequest{context.arguments.operand(0)});
}

Result<Exit> promote_card(Context& context) {
  return change(context, "Promoted", PromoteRequest{context.arguments.operand(0)});
}

Result<Exit> refine_card(Context& context) {
  return change(context, "Refining", RefineRequest{context.arguments.operand(0)});
}

Result<Exit> fire_card(Context& context) {
  const FireRequest request{context.arguments.operand(0), /*is_quiet=*/!context.json};
  if (context.json) return change(context, "Fired as", request);
  const Time asked = now();
  const auto card = GRID_TRY(context.client.call<CardView>(request));
  if (!card.fires) return report_change(context, "Fired as", card);
  // No run card was filed, and the log says why.
  const LogRequest since{.ref = std::to_string(card.id), .since = asked, .type = "firing"};
  const auto page = GRID_TRY(context.client.call<LogPage>(since));
  const Style style = context.console.style();
  context.console.print(headline(card, style) + " filed no run card.\n" +
                        render_feed(page, {style, false, Layout::endless}));
  return Exit::done;
}

Result<Exit> revert_card(Context& context) {
  const auto card =
      GRID_TRY(context.client.call<CardView>(RevertRequest{context.arguments.operand(0)}));
  if (context.json) return report_change(context, "Filed", card);
  // Its warnings name the cards that follow it in other projects.
  const LogRequest warnings{.ref = std::to_string(card.id), .type = "warning"};
  const auto page = GRID_TRY(context.client.call<LogPage>(warnings));
  const Style style = context.console.style();
  context.console.print(render_change("Filed", card, style) +
                        render_feed(page, {style, false, Layout::endless}));
  return Exit::done;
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
  const auto task = parse_positive(typed);
  if (!task) {
    return bad_input("bad_task", in_quotes(typed) + " is not a task's number",
                     "tasks count from 1");
  }
  return acknowledge(context, "Ticked task " + std::to_string(*task) + " of",
                     TickRequest{context.arguments.operand(0), *task});
}

Result<Exit> approve_card(Context& context) {
  const Arguments& arguments = context.arguments;
  const auto choices = GRID_TRY(choices_of(arguments));
  return change(context, "Approved",
                ApproveRequest{arguments.operand(0), arguments.text("commit"), choices});
}

Result<Exit> request_changes(Context& context) {
  const Arguments& arguments = context.arguments;
  const auto choices = GRID_TRY(choices_of(arguments));
  return change(context, "Sent back",
                ChangesRequest{arguments.operand(0), arguments.text("message"), choices});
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
