#include "server/requests.hpp"

#include <algorithm>

#include "server/handlers.hpp"

namespace grid::server {
namespace {

template <class Request>
constexpr std::size_t index_in_ask = Ask::index_of(static_cast<const Request*>(nullptr));

template <class Request, class... Needs>
constexpr Handler handler(bool (*applies)(const Ask&) = nullptr) {
  const auto call = [](RequestContext& context, [[maybe_unused]] const Extras& extras) {
    return answer(context, context.request.ask.get<Request>(), std::get<Needs&>(extras)...);
  };
  return {index_in_ask<Request>, call, applies};
}

template <class Request>
constexpr Handler offline_only() {
  const auto refuse = [](RequestContext& /*context*/, const Extras& /*extras*/) -> Result<Outcome> {
    return bad_input("offline_only", "that is a request for `gridd --offline`");
  };
  return {index_in_ask<Request>, refuse};
}

/// The rules get a mission with its policy settled, and cannot tell who asked for which part.
bool is_only_a_goal(const Ask& ask) {
  const auto& run = ask.get<RunRequest>();
  return run == RunRequest{.goal = run.goal, .changes = {.difficulty = run.changes.difficulty}};
}

bool names_a_folder(const Ask& ask) {
  return !ask.get<RunRequest>().flags.output_dir.empty();
}

bool resets_the_budget(const Ask& ask) {
  return ask.get<BudgetRequest>().verb == BudgetVerb::reset;
}

bool moves_the_digest_on(const Ask& ask) {
  return ask.get<DigestRequest>() == DigestRequest{};
}

bool changes_learnings(const Ask& ask) {
  return !ask.get<LearningsRequest>().add.empty() || ask.get<LearningsRequest>().forget != 0;
}

bool registers_a_project(const Ask& ask) {
  return ask.get<NewCardRequest>().new_project;
}

namespace table {

using enum Kind;
using enum Web;
using enum rules::Callers;
using enum Pace;
using enum Repeat;

/// The first row that applies counts. One that names only its handler is for people at gridctl.
constexpr Row rows[] = {
    // Projects and settings
    {handler<InitRequest>()},
    {handler<TryRequest>()},
    {handler<ProjectsRequest>(), command, closed, agents},
    {handler<MoveProjectRequest>()},
    {handler<RemoveProjectRequest>()},
    {handler<BriefRequest>(), command, open},
    {handler<ConfigListRequest>(), log_query, open, agents},
    {handler<ConfigSetRequest>(), command, open},
    {handler<ConfigTrustRequest>(), command, open},
    {handler<CatalogRequest>(), board_query, open, agents},
    // Missions
    {handler<RunRequest>(is_only_a_goal), command, open, assistants},
    {handler<RunRequest>(names_a_folder)},
    {handler<RunRequest>(), command, open},
    {handler<PreviewRequest>(), preview, open, agents},
    {handler<InspectRequest>(), command, open},
    {handler<DebugRequest>(), command, open},
    {handler<MissionsRequest>(), board_query, open, agents},
    {handler<CleanRequest, Views>(), command, open},
    {handler<BudgetRequest>(resets_the_budget), command, open},
    {handler<BudgetRequest>(), board_query, open, agents},
    {handler<DigestRequest>(moves_the_digest_on), command, open},
    {handler<DigestRequest>(), board_query, open, agents},
    {handler<SpendingRequest>(), board_query, open, agents},
    {handler<LearningsRequest>(changes_learnings), command, open},
    {handler<LearningsRequest>(), board_query, open, agents},
    // Cards
    {handler<NewCardRequest, TextIndex>(registers_a_project), start, closed, agents, brief},
    {handler<NewCardRequest, TextIndex>(), start, open, agents, brief},
    {handler<SuggestRequest, TextIndex>(), command, open, agents},
    {handler<ImportRequest>()},
    {handler<EditCardRequest>(), command, open, people, brief},
    {handler<UntickRequest>(), command, open, people, brief},
    {handler<ReopenRequest>(), start, open},
    {handler<PromoteRequest>(), command, open},
    {handler<ForkRequest>(), command, open},
    {handler<DeleteRequest>(), command, open},
    {handler<RestoreRequest>(), command, open},
    {handler<ShowRequest>(), card_query, open, agents, brief},
    {handler<ListRequest, TextIndex>(), board_query, open, agents},
    {handler<DiffRequest>(), card_query, open, agents},
    {handler<ReviewRequest>(), card_query, open, agents},
    {handler<TestsRequest>(), card_query, open, agents},
    // Steering
    {handler<StartRequest>(), start, open, people, brief},
    {handler<MoveRequest>(), start, open, people, brief},
    {handler<MovesRequest>(), command, open},
    {handler<FireRequest>(), start, open, people, may_wait, filed_card},
    {handler<RevertRequest>(), start, open, people, may_wait, filed_card},
    {handler<RefineRequest>(), start, open},
    {handler<RetryRequest>(), start, open},
    {handler<RaiseLimitRequest>(), start, open},
    {handler<RecheckRequest>(), start, open},
    {handler<ChooseRequest>(), command, open},
    {handler<TakeoverRequest>()},
    {handler<LandRequest>(), start, open},
    {handler<ApproveRequest>(), command, open},
    {handler<ChangesRequest>(), command, open},
    {handler<RejectRequest>(), command, open},
    {handler<AnswerRequest>(), command, open},
    {handler<RespondRequest>(), command, open},
    {handler<SayRequest>(), command, open},
    {handler<StopRequest>(), command, open},
    {handler<BranchRequest>(), command, open, people, may_wait, its_branch},
    // From a run
    {handler<TickRequest>(), command, open, agents},
    {handler<NoteRequest>(), command, open, agents, brief},
    {handler<HeartbeatRequest>(), command, open, agents, brief},
    {handler<HearRequest>(), command, closed, agents, brief},
    // History
    {handler<LogRequest, Views>(), card_query, open, agents},
    {handler<OutputRequest>(), log_query, open, agents},
    {handler<DiscRequest>(), log_query, open, agents},
    {handler<WhyRequest>(), card_query, open, agents},
    {handler<TimelineRequest>(), card_query, open, agents},
    {handler<CheckRequest>(), board_query, open, agents},
    {handler<CheckoutRequest>(), card_query},
    {handler<BlameRequest>(), command, closed, agents},
    // Audit and upkeep
    {handler<ExportRequest>(), command, download},
    {handler<VerifyRequest>(), command, open, agents},
    {handler<SealRequest>(), command, open},
    {handler<KeyRequest>(), command, open},
    {handler<RedactRequest, Views, TextIndex>(), command, open},
    {handler<BackupRequest>()},
    {handler<DoctorRequest>(), command, open, agents},
    // The daemon
    {handler<BoardRequest, BoardOpener>()},
    {handler<ServerStatusRequest>(), control, open, agents, brief},
    {handler<ServerStopRequest>(), control},
    {offline_only<VerifyExportRequest>()},
    {offline_only<RepairRequest>()},
    {offline_only<CronRequest>()},
};

}  // namespace table

constexpr bool has_a_row_for_each_request() {
  std::array<bool, std::size(Names<Ask>::all)> has_one{};
  for (const Row& row : table::rows) has_one.at(row.handler.request) |= !row.handler.applies;
  return std::count(has_one.begin(), has_one.end(), false) == 0;
}
static_assert(has_a_row_for_each_request(), "every member of Ask needs a row without a condition");

}  // namespace

const Row& row_of(const Ask& ask) {
  return *std::find_if(std::begin(table::rows), std::end(table::rows), [&](const Row& row) {
    const Handler& its = row.handler;
    return its.request == ask.index() && (its.applies == nullptr || its.applies(ask));
  });
}

}  // namespace grid::server
