// Erasing text. All that needs to know the text is done before the log forgets it, so a redaction
// that was cut short can simply be run again.

#include <fmt/core.h>

#include "actors/desk/visit.hpp"
#include "effects/cards/front_matter.hpp"
#include "effects/views/views.hpp"
#include "effects/work/traces.hpp"
#include "events/text.hpp"
#include "replay/redaction/search.hpp"
#include "replay/repair.hpp"
#include "store/upkeep.hpp"

namespace grid::actors {
namespace {

using replay::Passages;
using replay::Search;

Unwanted unwanted_by(const Search& search) {
  return {[&](std::string_view text) { return search.passages().are_in(text); },
          [&](std::string_view text) { return search.passages().erased_from(text); },
          [&](CardId card) { return search.covers(card); }};
}

Result<> write_without(Visit& visit, CardId card, const Passages& passages) {
  const auto erase = [&](std::string_view text) { return passages.erased_from(text); };
  while (true) {
    const auto text = GRID_TRY(visit.desk.log.text(visit.world.card(card)->text.file));
    if (!text) return {};
    const ReplaceText edit{*text, erased_from_card(*text, erase)};
    Submit command = from_engine(card, 0, {.action = EditCard{}, .edit = edit});
    command.author = visit.author;
    const Result<Accepted> written = visit.desk.engine.submit(std::move(command));
    if (!written && written.error().code != text_moved) return Failure(written.error());
    visit.catch_up(written ? written->world : visit.desk.engine.look());
    if (written) return {};
  }
}

/// Returns the cards whose present text held it.
Result<std::set<CardId>> rewrite_cards(Visit& visit, const Search& search) {
  std::set<CardId> rewritten;
  for (const CardId id : search.cards) {
    const rules::Card* card = visit.world.card(id);
    if (card == nullptr || !search.has_found(card->text.file)) continue;
    const bool is_deleted = card->is_deleted();
    if (is_deleted) GRID_TRY(visit.submit_also(visit.author, id, RestoreCard{}));
    const Result<> written = write_without(visit, id, search.passages());
    if (is_deleted) GRID_TRY(visit.submit_also(visit.author, id, DeleteCard{}));
    GRID_TRY(written);
    rewritten.insert(id);
  }
  return rewritten;
}

/// What there is to erase by now.
Result<Redact> find(Visit& visit, Search& search) {
  GRID_TRY(search.catch_up());
  visit.catch_up(visit.desk.engine.look());
  Redact action{{.blobs = search.texts}, {search.cards.begin(), search.cards.end()}};
  for (const CardId card : cards_at_work_with(visit.desk.site, visit.world, unwanted_by(search))) {
    if (!search.cards.contains(card)) action.cards.push_back(card);
  }
  return action;
}

/// One that is still a card's present text was written meanwhile, and all of it would be lost.
void spare_present_texts(Visit& visit, Redact& action) {
  for (const CardId id : action.cards) {
    const rules::Card* card = visit.world.card(id);
    if (card == nullptr || std::erase(action.redaction.blobs, card->text.file) == 0) continue;
    visit.warn(
        fmt::format("the text of card {0} is kept as it is now; see `gridctl card show {0}`", id));
  }
}

void warn_of_lost_plans(Visit& visit, const Search& search) {
  for (const CardId id : search.cards) {
    const rules::Card* card = visit.world.card(id);
    if (card == nullptr || card->stage == Stage::closed) continue;
    if (!card->progress.plan || !search.has_found(card->progress.plan->report)) continue;
    const std::string command = card->stage == Stage::prepare
                                    ? fmt::format("request-changes {} -m NOTE", id)
                                    : fmt::format("card move {} prepare", id);
    visit.warn(fmt::format("the plan of card {} held the text; have it made anew with `gridctl {}`",
                           id, command));
  }
}

/// All of them, since they are only a cache. A check that is running may be adding one.
void forget_results(Visit& visit) {
  for (const fs::path& result : paths_in(visit.desk.site.home.results())) {
    std::error_code error;
    fs::remove_all(result, error);
    if (error) visit.warn(fmt::format("{} may still hold the text; delete it", result.string()));
  }
}

std::vector<std::string> always_out_of_reach(const Home& home) {
  std::vector<std::string> places{
      "titles, and the names of files and branches that are made from them",
      "git: commits, branches, the refs under refs/grid/ and the cards' worktrees",
      "backups and exports that were made before",
      "settings files, from which a test, check or set-up command enters the log again",
      "the agent's own files and its provider's: a conversation that goes on still knows the text"};
  for (const fs::path& folder : replay::left_by_repairs(home.folder())) {
    places.push_back(fmt::format("what a repair set aside in {}", folder.string()));
  }
  return places;
}

std::vector<std::string> out_of_reach(const Home& home, const Search& search) {
  std::vector<std::string> places = always_out_of_reach(home);
  std::vector<std::string> events;
  for (const Seq seq : search.indelible) events.push_back(std::to_string(seq));
  if (!events.empty()) {
    places.push_back("it is still in a title, name or path of these events: " + list_some(events));
  }
  const auto name = [&](const std::string& what, const std::vector<fs::path>& files) {
    if (!files.empty()) places.push_back(what + list_some({files.begin(), files.end()}));
  };
  const FoundFiles found = files_with(home, unwanted_by(search));
  name("it is still in these files: ", found.holding);
  name("these files are too large to search: ", found.too_large);
  return places;
}

Result<Outcome> redact(Visit& visit, Search search, const RedactRequest& ask) {
  Proposal proposal;
  // What went wrong is easily told by quoting it.
  const Note reason =
      GRID_TRY(quote_input(proposal.blobs, search.passages().erased_from(ask.why), "the reason"));
  // Nothing is changed for a redaction that the rules would refuse.
  const Redact foreseen = GRID_TRY(find(visit, search));
  GRID_TRY(rules::decide(visit.world, {now(), 0, foreseen}, visit.author));

  const std::set<CardId> rewritten = GRID_TRY(rewrite_cards(visit, search));
  GRID_TRY(erase_traces(visit.desk.site, visit.world, rewritten, unwanted_by(search)));
  forget_results(visit);
  GRID_TRY(visit.desk.views.begin_erasing(visit.world, unwanted_by(search).erase_from));
  Redact action = GRID_TRY(find(visit, search));
  spare_present_texts(visit, action);
  action.redaction.event = ask.event;
  action.redaction.reason = reason;
  proposal.action = action;
  GRID_TRY(visit.submit(0, 0, std::move(proposal)));
  visit.desk.texts.forget();
  for (const std::string& fault : visit.desk.views.write_anew(visit.world)) {
    visit.warn("a view may still hold the text: " + fault);
  }
  GRID_TRY(store::purge_erased_texts(visit.desk.log));

  if (search.texts.empty()) visit.warn("no text in the log holds that");
  warn_of_lost_plans(visit, search);
  const auto recorded = GRID_TRY(visit.desk.log.find_command(visit.request.id));
  return Redaction{recorded.value_or(Record{}).seq, action.redaction.blobs.size(), action.cards,
                   out_of_reach(visit.desk.site.home, search)};
}

/// The reason is not recorded: with the text gone, nothing could keep it out of that.
Result<Outcome> finish_earlier(Visit& visit, Seq event) {
  const Seq erasure = GRID_TRY(replay::erasure_of(visit.desk.log, event));
  GRID_TRY(store::purge_erased_texts(visit.desk.log));
  visit.warn(fmt::format("the text of event {} was erased before, by event {}", event, erasure));
  return Redaction{.seq = erasure, .out_of_reach = always_out_of_reach(visit.desk.site.home)};
}

}  // namespace

Result<Outcome> answer(Visit& visit, const RedactRequest& ask) {
  GRID_TRY(check_text(ask.match, "the text to erase"));
  GRID_TRY(check_text(ask.why, "the reason"));
  if ((ask.event == 0) == ask.match.empty()) {
    return bad_input("bad_redaction", "name either an event or a text to erase",
                     "as in `gridctl audit redact 12 -m WHY`");
  }
  if (ask.event == 0)
    return redact(visit, GRID_TRY(Search::for_text(visit.desk.log, ask.match)), ask);

  GRID_TRY(visit.seq_of({.seq = ask.event}));
  auto search = GRID_TRY(Search::for_event(visit.desk.log, ask.event, without_keys));
  return search ? redact(visit, std::move(*search), ask) : finish_earlier(visit, ask.event);
}

}  // namespace grid::actors
