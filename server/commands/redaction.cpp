// Erasing text. All that needs to know the text is done before the log forgets it, so a redaction
// that was cut short can simply be run again.

#include <fmt/core.h>

#include "effects/cards/front_matter.hpp"
#include "effects/upkeep/traces.hpp"
#include "effects/views/views.hpp"
#include "events/support/text.hpp"
#include "replay/redaction/search.hpp"
#include "replay/repair.hpp"
#include "server/handlers.hpp"
#include "store/upkeep.hpp"

namespace grid::server {
namespace {

using replay::Passages;
using replay::Search;

Unwanted unwanted_by(const Search& search) {
  return {[&](std::string_view text) { return search.passages().are_in(text); },
          [&](std::string_view text) { return search.passages().erased_from(text); },
          [&](CardId card) { return search.covers(card); }};
}

Result<> write_without(RequestContext& context, CardId card, const Passages& passages) {
  const auto erase = [&](std::string_view text) { return passages.erased_from(text); };
  while (true) {
    const auto text = GRID_TRY(context.log.text(context.world.card(card)->text.file));
    if (!text) return {};
    const ReplaceText edit{*text, erased_from_card(*text, erase)};
    Result<> written =
        context.submit_also(context.author, card, {.action = EditCard{}, .edit = edit});
    if (written || written.error().code != text_moved) return written;
    context.refresh();
  }
}

/// Returns the cards whose present text held it.
Result<std::set<CardId>> rewrite_cards(RequestContext& context, const Search& search) {
  std::set<CardId> rewritten;
  for (const CardId id : search.cards) {
    const rules::Card* card = context.world.card(id);
    if (card == nullptr || !search.has_found(card->text.file)) continue;
    const bool is_deleted = card->is_deleted();
    if (is_deleted) GRID_TRY(context.submit_also(context.author, id, {RestoreCard{}}));
    const Result<> written = write_without(context, id, search.passages());
    if (is_deleted) GRID_TRY(context.submit_also(context.author, id, {DeleteCard{}}));
    GRID_TRY(written);
    rewritten.insert(id);
  }
  return rewritten;
}

/// What there is to erase by now.
Result<Redact> find(RequestContext& context, Search& search) {
  GRID_TRY(search.catch_up());
  context.refresh();
  Redact action{{.blobs = search.texts}, {search.cards.begin(), search.cards.end()}};
  for (const CardId card :
       cards_at_work_with(context.workspace, context.world, unwanted_by(search))) {
    if (!search.cards.contains(card)) action.cards.push_back(card);
  }
  return action;
}

/// One that is still a card's present text was written meanwhile, and all of it would be lost.
void spare_present_texts(RequestContext& context, Redact& action) {
  for (const CardId id : action.cards) {
    const rules::Card* card = context.world.card(id);
    if (card == nullptr || std::erase(action.redaction.blobs, card->text.file) == 0) continue;
    context.warn(
        fmt::format("the text of card {0} is kept as it is now; see `gridctl card show {0}`", id));
  }
}

void warn_of_lost_plans(RequestContext& context, const Search& search) {
  for (const CardId id : search.cards) {
    const rules::Card* card = context.world.card(id);
    if (card == nullptr || card->stage == Stage::closed) continue;
    if (!card->progress.plan || !search.has_found(card->progress.plan->report)) continue;
    const std::string command = card->stage == Stage::prepare
                                    ? fmt::format("request-changes {} -m NOTE", id)
                                    : fmt::format("card move {} prepare", id);
    context.warn(fmt::format(
        "the plan of card {} held the text; have it planned again with `gridctl {}`", id, command));
  }
}

/// All of them, since they are only a cache. A check that is running may be adding one.
void forget_results(RequestContext& context) {
  for (const fs::path& result : paths_in(context.workspace.home.results())) {
    std::error_code error;
    fs::remove_all(result, error);
    if (error) context.warn(fmt::format("{} may still hold the text; delete it", result.string()));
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

Result<> erase_everywhere(RequestContext& context, Search& search, Views& views, TextIndex& texts,
                          Proposal& proposal) {
  const std::set<CardId> rewritten = GRID_TRY(rewrite_cards(context, search));
  GRID_TRY(erase_traces(context.workspace, context.world, rewritten, unwanted_by(search)));
  forget_results(context);
  GRID_TRY(views.begin_erasing(context.world, unwanted_by(search).erase_from));
  const Redact found = GRID_TRY(find(context, search));
  auto& action = proposal.action.edit<Redact>();
  action.cards = found.cards;
  action.redaction.blobs = found.redaction.blobs;
  spare_present_texts(context, action);
  GRID_TRY(context.submit(0, 0, proposal));
  texts.forget();
  for (const std::string& fault : views.write_again(context.world)) {
    context.warn("a view may still hold the text: " + fault);
  }
  return store::purge_erased_texts(context.log);
}

Result<Outcome> redact(RequestContext& context, Search search, const RedactRequest& ask,
                       Views& views, TextIndex& texts) {
  Proposal proposal{GRID_TRY(find(context, search))};
  auto& action = proposal.action.edit<Redact>();
  action.redaction.event = ask.event;
  // What went wrong is easily told by quoting it.
  action.redaction.reason =
      GRID_TRY(quote_input(proposal.blobs, search.passages().erased_from(ask.why), "the reason"));
  // Nothing is changed for a redaction that the rules would refuse.
  GRID_TRY(rules::decide(context.world, {now(), 0, action}, context.author));
  GRID_TRY(context.operate({OperationKind::erase_text}, [&](const rules::Operation& /*own*/) {
    return erase_everywhere(context, search, views, texts, proposal);
  }));

  if (search.texts.empty()) context.warn("no text in the log holds that");
  warn_of_lost_plans(context, search);
  const auto recorded = GRID_TRY(context.log.find_command(context.request.id));
  const Redact& done = *proposal.action.as<Redact>();
  return Redaction{recorded.value_or(Record{}).seq, done.redaction.blobs.size(), done.cards,
                   out_of_reach(context.workspace.home, search)};
}

/// The reason is not recorded: with the text gone, nothing could keep it out of that.
Result<Outcome> finish_earlier(RequestContext& context, Seq event) {
  const Seq erasure = GRID_TRY(replay::erasure_of(context.log, event));
  GRID_TRY(store::purge_erased_texts(context.log));
  context.warn(fmt::format("the text of event {} was erased before, by event {}", event, erasure));
  return Redaction{.seq = erasure, .out_of_reach = always_out_of_reach(context.workspace.home)};
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const RedactRequest& ask, Views& views,
                       TextIndex& texts) {
  GRID_TRY(check_text(ask.match, "the text to erase"));
  GRID_TRY(check_text(ask.why, "the reason"));
  if ((ask.event == 0) == ask.match.empty()) {
    return bad_input("bad_redaction", "name either an event or a text to erase",
                     "as in `gridctl audit redact 12 -m WHY`");
  }
  if (ask.event == 0)
    return redact(context, GRID_TRY(Search::for_text(context.log, ask.match)), ask, views, texts);

  GRID_TRY(context.seq_of({.seq = ask.event}));
  auto search = GRID_TRY(Search::for_event(context.log, ask.event, without_keys));
  return search ? redact(context, std::move(*search), ask, views, texts)
                : finish_earlier(context, ask.event);
}

}  // namespace grid::server
