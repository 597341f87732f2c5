// Filing a card, after a look at what the board already has.

#include <fmt/core.h>

#include "cli/commands/changes.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/reports.hpp"
#include "cli/setup/service.hpp"
#include "cli/syntax/values.hpp"

namespace grid::cli {
namespace {

Result<bool> starts_at_once(const Arguments& arguments) {
  const Stage stage = GRID_TRY(enum_of<Stage>(arguments, "stage")).value_or(Stage::inbox);
  if (stage == Stage::inbox || stage == Stage::prepare) return stage == Stage::prepare;
  return bad_input("unknown_value", "a card cannot be filed in " + std::string(name_of(stage)),
                   "choose from inbox, prepare");
}

Result<NewCardRequest> request_of(const Arguments& arguments) {
  GRID_TRY(check_apart(arguments, "idea", {"stage"}));
  NewCardRequest request{.title = arguments.operand(0),
                         .links = links_of(arguments),
                         .is_idea = arguments.is_on("idea"),
                         .new_project = arguments.is_on("new-project")};
  request.changes = GRID_TRY(card_changes_of(arguments));
  request.start = GRID_TRY(starts_at_once(arguments));
  request.body = GRID_TRY(body_of(arguments)).value_or("");
  request.attachments = GRID_TRY(uploads_of(arguments));
  return request;
}

Result<Exit> reopen(Context& context, CardId id, const NewCardRequest& request) {
  const ReopenRequest again{std::to_string(id), request};
  return report_change(context, "Reopened", GRID_TRY(context.client.call<CardView>(again)));
}

void offer_blockers(Console& console, const std::vector<SimilarCard>& overlaps, Links& links) {
  std::vector<std::string> blockers;
  for (const SimilarCard& open : overlaps) {
    console.print(fmt::format("{} is open, and touches {} too.\n",
                              headline(open.id, open.title, console.style()),
                              overlap_phrase(open)));
    if (confirms(console, "Wait for it?")) blockers.push_back(std::to_string(open.id));
  }
  if (!blockers.empty()) links.blocked_by = join(blockers, ",");
}

void print_guesses(Console& console, const CardView& card, const Suggestions& guesses) {
  const auto offer = [&](const std::string& guess, const std::string& flag) {
    const std::string command = fmt::format("gridctl card edit {} {}", card.id, flag);
    console.print(fmt::format("  {}: {}\n", guess, console.style().paint(Tone::accent, command)));
  };
  if (card.difficulty_is_suggested && card.difficulty != Difficulty::normal) {
    offer(fmt::format("Its difficulty is guessed as {}. Change it with", name_of(card.difficulty)),
          "--difficulty LEVEL");
  }
  if (card.stage == Stage::inbox && !guesses.project.empty() && guesses.project != card.project) {
    offer("It reads like another project's. Move it with",
          "--project " + safe_line(guesses.project));
  }
}

}  // namespace

Result<Exit> new_card(Context& context) {
  NewCardRequest request = GRID_TRY(request_of(context.arguments));
  Console& console = context.console;
  const bool is_plain_card = !request.is_idea && !request.links.parent && !request.new_project &&
                             request.changes.schedule == ScheduleChanges{};
  if (context.json || !console.can_ask() || !is_plain_card) {
    const auto card = GRID_TRY(context.client.call<CardView>(std::move(request)));
    if (card.fires) warn_unless_enabled(context);
    return report_change(context, "Filed", card);
  }

  // Whatever is wrong with the text or the project, filing says it better.
  const Suggestions guesses =
      context.client.call<Suggestions>(SuggestRequest{request.title, request.body})
          .value_or(Suggestions{});
  std::vector<SimilarCard> offered;
  if (!request.links.blocked_by) offered = guesses.overlaps;
  if (!guesses.duplicates.empty()) {
    const SimilarCard& closed = guesses.duplicates.front();
    console.print(headline(closed.id, closed.title, console.style()) +
                  " asked the same, and is closed.\n");
    if (confirms(console, "Reopen it instead?")) return reopen(context, closed.id, request);
  }
  offer_blockers(console, offered, request.links);
  if (!guesses.duplicates.empty()) offered.push_back(guesses.duplicates.front());
  for (const SimilarCard& shown : offered) request.pointed_out.push_back(shown.id);
  const auto card = GRID_TRY(context.client.call<CardView>(std::move(request)));
  report_change(context, "Filed", card);
  print_guesses(console, card, guesses);
  return Exit::done;
}

Result<Exit> suggest_card(Context& context) {
  const SuggestRequest request{.title = join(context.arguments.operands, " ")};
  const auto guesses = GRID_TRY(context.client.call<Suggestions>(request));
  return context.answer(guesses, render_suggestions(guesses, context.console.style()));
}

}  // namespace grid::cli
