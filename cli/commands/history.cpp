// The commands that answer one question about the past.

#include "cli/render/history.hpp"

#include "cli/commands/commands.hpp"
#include "cli/commands/follower.hpp"
#include "cli/render/cards.hpp"
#include "cli/render/json.hpp"
#include "cli/render/reports.hpp"
#include "cli/render/sentence.hpp"
#include "cli/render/timeline.hpp"
#include "cli/syntax/moment.hpp"
#include "cli/syntax/values.hpp"
#include "events/home.hpp"
#include "events/quotations.hpp"
#include "events/support/json.hpp"

namespace grid::cli {
namespace {

/// All but the bookkeeping. Reports are written into the card too, but are no edits.
bool is_history(const Record& record, const BlobReader& read) {
  if (record.event.is<CardWritten>()) return record.author.kind != AuthorKind::engine;
  return record.event.is<CardOptionsSet>() ||
         describe_event(record.event, read).mood != Mood::bookkeeping;
}

/// The log of a card, as one page.
Result<LogPage> read_log(Context& context, const LogRequest& request) {
  LogPage all;
  Follower follower(context, request, Progress::hidden);
  GRID_TRY(follower.follow([&](const LogPage& page) {
    all.records.insert(all.records.end(), page.records.begin(), page.records.end());
    all.quotations.insert(all.quotations.end(), page.quotations.begin(), page.quotations.end());
    all.card = page.card;
    return !page.more;
  }));
  return all;
}

struct Range {
  std::optional<Moment> from;
  std::optional<Moment> to;
};

Result<Range> parse_range(std::string_view typed) {
  const auto dots = typed.find("..");
  if (dots == typed.npos) {
    return bad_input("bad_range", "cannot read the range " + in_quotes(typed),
                     "write A..B, such as 40..57 or \"2h ago..\"");
  }
  const auto end = [](std::string_view text) -> Result<std::optional<Moment>> {
    if (trim(text).empty()) return std::nullopt;
    return GRID_TRY(parse_moment(text, now()));
  };
  const auto from = GRID_TRY(end(typed.substr(0, dots)));
  return Range{from, GRID_TRY(end(typed.substr(dots + 2)))};
}

Result<Exit> show_changes(Context& context) {
  GRID_TRY(check_apart(context.arguments, "diff", {"at"}));
  Range range = GRID_TRY(parse_range(context.arguments.text("diff")));
  const LogPage filing =
      GRID_TRY(read_log(context, {.ref = context.arguments.operand(0), .type = "card.filed"}));
  for (const Record& record : filing.records) {
    // A masterplan's log has its subcards' too, and they may be older.
    if (!range.from && record.card == filing.card->id) range.from = Moment{.seq = record.seq};
  }

  const ShowRequest show{.ref = std::to_string(filing.card->id), .with_body = true};
  const auto before = GRID_TRY(context.client.call<CardView>(show, {.at = range.from}));
  const auto after = GRID_TRY(context.client.call<CardView>(show, {.at = range.to}));
  const std::string diff = line_diff(render_card(before, {}), render_card(after, {}));
  return context.answer_with(
      json_object(
          {{"before", to_json(before)}, {"after", to_json(after)}, {"diff", json_string(diff)}}),
      diff.empty() ? "No changes.\n" : render_diff(diff, context.console.style()));
}

}  // namespace

Result<Exit> show_history(Context& context) {
  if (context.arguments.has("diff")) return show_changes(context);
  LogPage page = GRID_TRY(read_log(context, {.ref = context.arguments.operand(0)}));
  const BlobReader read = reader_of(page.quotations);
  std::erase_if(page.records, [&](const Record& record) { return !is_history(record, read); });
  return context.answer(page, headline(*page.card, context.console.style()) + "\n\n" +
                                  render_records(page, context.console.layout()));
}

Result<Exit> show_why(Context& context) {
  const auto why =
      GRID_TRY(context.client.call<Explanation>(WhyRequest{context.arguments.operand(0)}));
  return context.answer(why, render_why(why, context.console.layout()));
}

Result<Exit> show_blame(Context& context) {
  const auto blame =
      GRID_TRY(context.client.call<Blame>(BlameRequest{context.arguments.operand(0)}));
  return context.answer(blame, render_blame(blame, context.console.layout()));
}

Result<Exit> show_disc(Context& context) {
  const std::string typed = context.arguments.operand(0);
  const auto run = parse_count(typed);
  if (!run) {
    return bad_input("unknown_run", in_quotes(typed) + " is not a run's number",
                     "see a card's runs with: gridctl card history REF");
  }
  const auto disc = GRID_TRY(context.client.call<Disc>(DiscRequest{*run}));
  return context.answer(disc, render_disc(disc, context.console.layout()));
}

}  // namespace grid::cli
