#include "actors/desk/desk.hpp"

#include <unistd.h>

#include "actors/desk/visit.hpp"
#include "rules/assistant.hpp"
#include "rules/queries.hpp"

namespace grid::actors {
namespace {

/// These are answered from the log and pinned commits alone, so they can be about any point of it.
bool reads_the_log(const Ask& ask) {
  if (const auto* memory = ask.as<LearningsRequest>()) {
    return memory->add.empty() && memory->forget == 0;
  }
  if (const auto* budget = ask.as<BudgetRequest>()) return budget->verb != BudgetVerb::reset;
  return is_one_of<ShowRequest, ListRequest, MissionsRequest, CatalogRequest, DiffRequest,
                   LogRequest, OutputRequest, ConfigListRequest, WhyRequest, DiscRequest,
                   TimelineRequest, CheckRequest, CheckoutRequest>(ask);
}

bool is_open_to_agents(const Ask& ask) {
  // The rules check the last four themselves, since it matters whose card it is.
  return (reads_the_log(ask) && !is_one_of<CheckoutRequest>(ask)) ||
         is_one_of<PreviewRequest, BlameRequest, VerifyRequest, DoctorRequest, ServerStatusRequest,
                   SuggestRequest, NoteRequest, HeartbeatRequest, TickRequest, NewCardRequest>(ask);
}

/// The rules get a mission with its policy settled, and cannot tell who asked for which part.
bool is_open_to_assistants(const Ask& ask) {
  const auto* run = ask.as<RunRequest>();
  return run != nullptr &&
         *run == RunRequest{.goal = run->goal, .changes = {.difficulty = run->changes.difficulty}};
}

/// An agent's variables would lift its own budget and gates.
Request without_settings(Request request) {
  std::erase_if(request.variables, [](const Variable& one) { return one.name != "PATH"; });
  return request;
}

/// The one card that a request is about, where its number is given.
std::optional<CardId> sole_card(const Ask& ask) {
  if (is_one_of<ConfigListRequest, OutputRequest, DiscRequest>(ask)) return 0;
  if (is_one_of<CheckRequest, MissionsRequest, BudgetRequest>(ask)) return std::nullopt;
  return ask.visit([](const auto& request) -> std::optional<CardId> {
    if constexpr (requires { request.ref; })
      return request.ref.empty() ? 0 : rules::number_in(request.ref);
    return std::nullopt;
  });
}

Result<> travel(Visit& visit) {
  const Request& request = visit.request;
  if (!reads_the_log(request.ask)) {
    return bad_input("needs_the_present", "only reading can be done in the past, or in an export");
  }
  visit.is_present = false;
  if (!request.at) return {};
  const Seq seq = GRID_TRY(visit.seq_of(*request.at));
  visit.world = GRID_TRY(replay::world_at(visit.desk.log, seq, sole_card(request.ask)));
  return {};
}

/// The card of a request that has been carried out before, whose reply was lost.
Result<std::optional<CardView>> earlier_answer(Visit& visit) {
  if (visit.request.id.empty()) return bad_input("no_id", "a request needs an id");
  const auto earlier = GRID_TRY(visit.desk.log.find_command(visit.request.id));
  if (!earlier || earlier->card == 0) return std::nullopt;
  const AwaitNews published{.after = earlier->batch_last - 1, .patience = std::chrono::seconds(10)};
  catch_up(visit.world, GRID_TRY(visit.desk.engine.await_news(published)).world);
  if (visit.world.card(earlier->card) == nullptr) return std::nullopt;
  // These reply with the card that they filed, which is the batch's last.
  if (is_one_of<RevertRequest, FireRequest>(visit.request.ask)) {
    return visit.view(GRID_TRY(visit.desk.log.record(earlier->batch_last)).card);
  }
  return visit.view(earlier->card);
}

Result<Author> identify(const Site& site, const rules::World& world, const Peer& peer,
                        bool as_agent) {
  const auto place = GRID_TRY(supervised_place(peer.pid, site.home.folder()));
  Author author = place ? site.author_at(world, *place)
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

Result<Outcome> dispatch(Visit& visit) {
  const Ask& ask = visit.request.ask;
  const bool is_open = is_open_to_agents(ask) ||
                       (rules::is_an_assistant(visit.author) && is_open_to_assistants(ask));
  if (!is_open) GRID_TRY(rules::refuse_agents(visit.author));
  if (visit.request.at || visit.desk.is_an_export) GRID_TRY(travel(visit));
  if (!reads_the_log(ask)) {
    if (auto card = GRID_TRY(earlier_answer(visit))) return std::move(*card);
  }
  if (visit.is_present && !is_one_of<ServerStatusRequest, ServerStopRequest, PreviewRequest>(ask)) {
    const Result<> read = visit.read_workspace_settings();
    if (!read && visit.world.workspace().settings) visit.warn(keeping_last_good(read.error()));
  }
  auto outcome = ask.visit([&](const auto& request) { return answer(visit, request); });
  const bool looks_back = visit.request.at || is_one_of<ForkRequest>(ask);
  if (looks_back && !outcome && outcome.error().code == "unknown_card") {
    outcome.error().message += " at that point of the log";
  }
  return outcome;
}

Failure offline_only() {
  return bad_input("offline_only", "that is a request for `gridd --offline`");
}

ServerStatus status_of(const rules::World& world) {
  return {.running = true,
          .pid = static_cast<std::uint32_t>(::getpid()),
          .seq = world.seq(),
          .version = std::string(grid_version()),
          .live_runs = static_cast<std::uint32_t>(world.live_runs().size())};
}

std::vector<CardId> cards_where(const rules::World& world, bool (rules::Card::*is_so)() const) {
  std::vector<CardId> cards;
  for (CardId card = 1; card <= world.last_card(); ++card) {
    if ((world.card(card)->*is_so)()) cards.push_back(card);
  }
  return cards;
}

Result<> stop_all_work(Visit& visit) {
  const Time deadline = now() + std::chrono::seconds(30);
  // A slot that comes free lets a queued card in, so this goes round until none is busy.
  for (auto busy = cards_where(visit.world, &rules::Card::is_busy); !busy.empty();
       busy = cards_where(visit.world, &rules::Card::is_busy)) {
    if (now() > deadline) {
      return failed("still_busy", "some work has not ended yet",
                    "see `gridctl status`, and try again");
    }
    for (const CardId card : cards_where(visit.world, &rules::Card::is_on_its_way)) {
      GRID_TRY(visit.submit_also(visit.author, card, Stop{}));
    }
    const AwaitNews wish{.after = visit.world.seq(), .patience = Duration{200}};
    catch_up(visit.world, GRID_TRY(visit.desk.engine.await_news(wish)).world);
  }
  return {};
}

}  // namespace

Failure daemon_stopping() {
  return failed("daemon_stopping", "the daemon has been stopped",
                "`gridctl server start` starts it again");
}

Result<Outcome> answer(Visit& visit, const ServerStatusRequest& /*ask*/) {
  return status_of(visit.world);
}

Result<Outcome> answer(Visit& visit, const ServerStopRequest& ask) {
  if (ask.stop_runs) GRID_TRY(stop_all_work(visit));
  visit.desk.is_stopping = true;
  visit.desk.engine.dismiss_followers();
  return status_of(visit.world);
}

Result<Outcome> answer(Visit& /*visit*/, const VerifyExportRequest& /*ask*/) {
  return offline_only();
}

Result<Outcome> answer(Visit& /*visit*/, const CronRequest& /*ask*/) {
  return offline_only();
}

Result<Outcome> answer(Visit& /*visit*/, const RepairRequest& /*ask*/) {
  return offline_only();
}

Reply Desk::serve(const Request& request, const Peer& peer, const Outlet& outlet) {
  Reply reply;
  const auto serve_it = [&]() -> Result<Outcome> {
    if (is_stopping && !is_one_of<ServerStatusRequest, ServerStopRequest>(request.ask))
      return daemon_stopping();
    const rules::World world = GRID_TRY(engine.look());
    const Request trimmed = request.as_agent ? without_settings(request) : Request{};
    Visit visit(*this, request.as_agent ? trimmed : request, world,
                GRID_TRY(identify(site, world, peer, request.as_agent)));
    visit.outlet = outlet;
    Result<Outcome> outcome = dispatch(visit);
    reply.warnings = std::move(visit.warnings);
    return outcome;
  };
  try {
    Result<Outcome> outcome = serve_it();
    reply.outcome = outcome ? std::move(*outcome) : Outcome{outcome.error()};
  } catch (const std::exception& bug) {
    reply.outcome =
        failed("internal", bug.what(), "this is a fault in Grid; please report it").value();
  }
  return reply;
}

void Desk::read_settings() {
  const Request none;
  if (const auto world = engine.look())
    Visit(*this, none, *world, rules::engine()).read_workspace_settings();
}

git::Identity Desk::identity_in(const git::Repo& repo) {
  const auto home = site.environment.find("HOME");
  const fs::path user = home == site.environment.end() ? "/" : home->second;
  KnownIdentity present;
  for (const fs::path& file :
       {repo.root / ".git/config", user / ".gitconfig", user / ".config/git/config"}) {
    std::error_code missing;
    present.stamps.push_back(fs::last_write_time(file, missing));
  }
  const std::lock_guard lock(mutex_);
  KnownIdentity& known = identities_[repo.root];
  if (known.stamps != present.stamps) {
    present.identity = git::identity(repo).value_or(git::Identity{});
    known = std::move(present);
  }
  return known.identity;
}

}  // namespace grid::actors
