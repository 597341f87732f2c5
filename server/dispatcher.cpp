#include "server/dispatcher.hpp"

#include <fmt/core.h>

#include "events/support/catching.hpp"
#include "rules/commands/permissions.hpp"
#include "rules/policy/options.hpp"
#include "rules/queries/cards.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// With `as_agent` the caller has given up a person's rights, as the MCP server does.
Result<Author> identify(const RequestContext& context, const Peer& peer) {
  const bool as_agent = context.request.as_agent;
  const auto place = GRID_TRY(peer.place_in(context.workspace.home));
  Author author = place ? context.workspace.author_at(context.world, *place)
                        : Author{.kind = AuthorKind::person, .name = peer.login};
  author.login = peer.login;
  author.door = peer.door;
  // What is left of a run that has ended has no card, and must not pass for an assistant.
  if (as_agent && (!place || author.card != 0)) author.door = Door::mcp;
  if (as_agent && !place) {
    author.kind = AuthorKind::agent;
    author.name = "assistant";
  }
  return author;
}

/// A worker is another machine, and learns nothing of the board but its own card and that one's
/// masterplan and subcards. What it may change is for the rules to say, as for any agent.
Result<> keep_worker_to_its_card(const RequestContext& context, const Row& row) {
  const rules::Card* own = context.world.card(context.author.card);
  const Ask& ask = context.request.ask;
  if (own == nullptr || context.author.run == 0 || !rules::names_a_runner(own->settings()))
    return {};
  if (row.kind == Kind::control || ask.as<NewCardRequest>() != nullptr ||
      ask.as<HearRequest>() != nullptr)
    return {};
  const auto ref = ask.visit([](const auto& request) -> std::optional<std::string> {
    if constexpr (requires { request.ref; }) return request.ref;
    return std::nullopt;
  });
  if (ref && ref->empty() && row.kind == Kind::command) return {};
  const CardId named = ref ? rules::number_in(*ref).value_or(0) : 0;
  const bool is_near = named != 0 && (named == own->parent || contains(own->family(), named));
  if (is_near && row.kind != Kind::board_query) return {};
  return refused("agent_not_allowed", "from a runner, only your own card can be reached",
                 fmt::format("name it by its number, as in `gridctl card show {}`", own->id));
}

/// An agent's variables would lift its own budget and gates.
Request without_settings(Request request) {
  std::erase_if(request.variables, [](const Variable& one) { return one.name != "PATH"; });
  return request;
}

/// The one card that a query needs, where its number is given.
std::optional<CardId> sole_card(const Ask& ask, Kind kind) {
  if (kind == Kind::log_query) return 0;
  if (kind == Kind::board_query) return std::nullopt;
  return ask.visit([](const auto& request) -> std::optional<CardId> {
    if constexpr (requires { request.ref; })
      return request.ref.empty() ? 0 : rules::number_in(request.ref);
    return std::nullopt;
  });
}

Result<> go_back(RequestContext& context, const Row& row) {
  const Request& request = context.request;
  if (!row.is_query()) {
    return bad_input("needs_the_present", "only reading can be done in the past, or in an export");
  }
  if (!request.at) return {};
  const Seq seq = GRID_TRY(context.seq_of(*request.at));
  context.world = GRID_TRY(replay::world_at(context.log, seq, sole_card(request.ask, row.kind)));
  return {};
}

/// For a request about a card that has been carried out before, and whose reply was lost.
Result<std::optional<Outcome>> earlier_answer(RequestContext& context, Repeat repeat) {
  if (context.request.id.empty()) return bad_input("no_id", "a request needs an id");
  const auto earlier = GRID_TRY(context.log.find_command(context.request.id));
  if (!earlier || earlier->card == 0) return std::nullopt;
  const AwaitNews published{.after = earlier->batch_last - 1, .patience = std::chrono::seconds(10)};
  GRID_TRY(context.await_news(published));
  if (context.world.card(earlier->card) == nullptr) return std::nullopt;
  if (repeat == Repeat::its_card) return context.view(earlier->card);
  if (repeat == Repeat::filed_card)
    return context.view(GRID_TRY(context.log.record(earlier->batch_last)).card);
  return GRID_TRY(answer(
      context, BranchRequest{.verb = BranchVerb::list, .ref = std::to_string(earlier->card)}));
}

}  // namespace

Result<Outcome> Dispatcher::dispatch(RequestContext& context, const Peer& peer) {
  const Row& row = row_of(context.request.ask);
  if (row.kind != Kind::control) GRID_TRY(engine_.require_serving());
  context.world = engine_.look().for_browsing();
  context.author = GRID_TRY(identify(context, peer));
  GRID_TRY(rules::admit(context.author, row.callers));
  GRID_TRY(keep_worker_to_its_card(context, row));
  context.tense = context.request.at && tense_ == Tense::present ? Tense::past : tense_;
  GRID_TRY(context.is_present() ? offer_shell(context, row.kind) : go_back(context, row));
  if (!row.is_query()) {
    if (auto earlier = GRID_TRY(earlier_answer(context, row.repeat))) return std::move(*earlier);
  }
  if (context.is_present() && row.kind != Kind::control && row.kind != Kind::preview) {
    const Result<> read = context.read_workspace_settings();
    if (!read && context.world.workspace().settings) context.warn(keeping_last_good(read.error()));
  }
  Result<Outcome> outcome = row.handler.answer(context, {views_, texts_, open_board_});
  if (!outcome && context.request.at) return Failure(in_the_past(outcome.error()));
  return outcome;
}

Reply Dispatcher::serve(const Request& request, const Peer& peer, const Outlet& outlet) {
  const Request trimmed = request.as_agent ? without_settings(request) : Request{};
  RequestContext context(engine_, log_, workspace_, places_, request.as_agent ? trimmed : request);
  context.outlet = outlet;
  Result<Outcome> outcome = catching([&] { return dispatch(context, peer); });
  return {outcome ? std::move(*outcome) : Outcome{outcome.error()}, std::move(context.warnings)};
}

RequestContext Dispatcher::context_for(const Author& author) {
  static const Request none;
  RequestContext context(engine_, log_, workspace_, places_, none);
  context.world = engine_.look().for_browsing();
  context.author = author;
  return context;
}

void Dispatcher::read_settings() {
  RequestContext context = context_for(rules::engine());
  recover_settings(context);
  identify_projects(context);
  context.read_workspace_settings();
}

}  // namespace grid::server
