#pragma once
// The handler of each request, by the file that holds it. One gathers the outside facts that a
// command needs, submits it, and shapes the reply. What it uses beside its context is a parameter.

#include "server/request_context.hpp"
#include "server/requests.hpp"
#include "server/text_index.hpp"

namespace grid::server {

// commands/projects.cpp
/// Registers a repository, if need be. Nothing is stored unless it and the settings can be used.
Result<ProjectId> enrol(RequestContext& context, const fs::path& root, const std::string& name,
                        const ProjectFacts& given, bool is_init);
/// The repository that the request is about, whether or not it is a project yet.
Result<fs::path> root_for(const RequestContext& context);
/// Registers the caller's repository, under the name that the request gives, if any.
Result<ProjectId> new_project(RequestContext& context);
/// Makes the caller's shell the project's environment, if it is a person's and is in that project.
Result<> take_shell(const RequestContext& context, const fs::path& root);
/// Lets the project that a person's shell is in take from it what it lacks.
Result<> offer_shell(const RequestContext& context, Kind kind);
/// Has the workspace keep what the log last had in force, for each project of which it keeps
/// nothing: one of an earlier release, or one whose log alone was restored.
void recover_settings(const RequestContext& context);

// commands/relocation.cpp
/// Before a repository is registered. If it is a lost project's, that project moves there. If it is
/// a copy of another project's, that one is returned. `name` is the one that is asked for, if any.
Result<std::optional<rules::ProjectEntry>> recognize(RequestContext& context, const fs::path& root,
                                                     const std::string& name);
/// Records the first commit of each project that an earlier release registered.
void identify_projects(RequestContext& context);
Result<Outcome> answer(RequestContext& context, const ProjectsRequest& ask);
Result<Outcome> answer(RequestContext& context, const MoveProjectRequest& ask);
Result<Outcome> answer(RequestContext& context, const RemoveProjectRequest& ask);

// commands/briefing.cpp
Result<Outcome> answer(RequestContext& context, const InitRequest& ask);
Result<Outcome> answer(RequestContext& context, const BriefRequest& ask);
Result<Outcome> answer(RequestContext& context, const TryRequest& ask);
/// Registers the caller's project if need be, and checks that a mission could start in it.
Result<ProjectId> ready_for_mission(RequestContext& context, const CardChanges& changes);

// commands/config.cpp
Result<Outcome> answer(RequestContext& context, const ConfigListRequest& ask);
Result<Outcome> answer(RequestContext& context, const ConfigSetRequest& ask);
Result<Outcome> answer(RequestContext& context, const ConfigTrustRequest& ask);

// commands/missions.cpp
Result<Outcome> answer(RequestContext& context, const RunRequest& ask);
Result<Outcome> answer(RequestContext& context, const PreviewRequest& ask);
/// What `--commit before` would commit. Whatever keeps git from saying, starting says it better.
std::vector<std::string> files_to_commit(const git::Repo& repo);
Result<Outcome> answer(RequestContext& context, const MissionsRequest& ask);
Result<Outcome> answer(RequestContext& context, const InspectRequest& ask);
Result<Outcome> answer(RequestContext& context, const DebugRequest& ask);

// queries/budget.cpp
Result<Outcome> answer(RequestContext& context, const BudgetRequest& ask);
Result<Outcome> answer(RequestContext& context, const SpendingRequest& ask);
/// On those cards' runs that have ended after an event.
Expense spent_on(const RequestContext& context, const std::vector<CardId>& cards, Seq after);

// queries/digest.cpp
Result<Outcome> answer(RequestContext& context, const DigestRequest& ask);

// commands/cards.cpp
Result<std::vector<Attachment>> attachments_of(const std::vector<Upload>& uploads, Blobs& blobs);
/// Files and starts a card whose title and body come from one text. `what` names that in an error.
Result<Proposal> propose_start(const RequestContext& context, FileCard action,
                               const std::string& text, std::string_view what, Blobs blobs = {});
Result<Outcome> answer(RequestContext& context, const NewCardRequest& ask, TextIndex& texts);
Result<Outcome> answer(RequestContext& context, const ReopenRequest& ask);
Result<Outcome> answer(RequestContext& context, const EditCardRequest& ask);
Result<Outcome> answer(RequestContext& context, const TickRequest& ask);
Result<Outcome> answer(RequestContext& context, const UntickRequest& ask);
Result<Outcome> answer(RequestContext& context, const NoteRequest& ask);
Result<Outcome> answer(RequestContext& context, const HeartbeatRequest& ask);
Result<Outcome> answer(RequestContext& context, const DeleteRequest& ask);
Result<Outcome> answer(RequestContext& context, const RestoreRequest& ask);
Result<Outcome> answer(RequestContext& context, const FireRequest& ask);
Result<Outcome> answer(RequestContext& context, const PromoteRequest& ask);
Result<Outcome> answer(RequestContext& context, const RefineRequest& ask);
Result<Outcome> answer(RequestContext& context, const RevertRequest& ask);

// commands/forking.cpp
Result<Outcome> answer(RequestContext& context, const ForkRequest& ask);

// commands/spending.cpp
Result<Outcome> answer(RequestContext& context, const RaiseLimitRequest& ask);

// commands/cleaning.cpp
Result<Outcome> answer(RequestContext& context, const CleanRequest& ask, Views& views);
/// Says why a commit of the card is gone, if `daemon clean` is the cause.
Result<> require_not_discarded(const RequestContext& context, const rules::Card& card,
                               const std::string& commit);

// queries/capture.cpp
Result<Outcome> answer(RequestContext& context, const SuggestRequest& ask, TextIndex& texts);
Suggestions suggestions_for(RequestContext& context, TextIndex& texts, ProjectId project,
                            std::string_view title, std::string_view body);

// commands/importing.cpp
Result<Outcome> answer(RequestContext& context, const ImportRequest& ask);

// commands/learnings.cpp
Result<Outcome> answer(RequestContext& context, const LearningsRequest& ask);

// commands/branches.cpp
Result<Outcome> answer(RequestContext& context, const BranchRequest& ask);
Result<Outcome> answer(RequestContext& context, const LandRequest& ask);
/// The cards that are done, and whose branch is there and not merged. The newest first.
std::vector<CardView> cards_to_land(const RequestContext& context,
                                    std::optional<ProjectId> project);

// commands/steering.cpp
Result<Outcome> answer(RequestContext& context, const SayRequest& ask);
Result<Outcome> answer(RequestContext& context, const HearRequest& ask);
Result<Outcome> answer(RequestContext& context, const MoveRequest& ask);
Result<Outcome> answer(RequestContext& context, const StartRequest& ask);
Result<Outcome> answer(RequestContext& context, const ApproveRequest& ask);
Result<Outcome> answer(RequestContext& context, const ChangesRequest& ask);
Result<Outcome> answer(RequestContext& context, const RejectRequest& ask);
Result<Outcome> answer(RequestContext& context, const AnswerRequest& ask);
Result<Outcome> answer(RequestContext& context, const RetryRequest& ask);
Result<Outcome> answer(RequestContext& context, const ChooseRequest& ask);
Result<Outcome> answer(RequestContext& context, const RecheckRequest& ask);
Result<Outcome> answer(RequestContext& context, const TakeoverRequest& ask);
Result<Outcome> answer(RequestContext& context, const StopRequest& ask);
Result<Outcome> answer(RequestContext& context, const RespondRequest& ask);

// queries/reading.cpp
Result<Outcome> answer(RequestContext& context, const ShowRequest& ask);
Result<Outcome> answer(RequestContext& context, const DiffRequest& ask);

// queries/review.cpp
Result<Outcome> answer(RequestContext& context, const ReviewRequest& ask);
Result<Outcome> answer(RequestContext& context, const TestsRequest& ask);

// queries/listing.cpp
Result<Outcome> answer(RequestContext& context, const ListRequest& ask, TextIndex& index);

// queries/history.cpp
Result<Outcome> answer(RequestContext& context, const LogRequest& ask, Views& views);
Result<Outcome> answer(RequestContext& context, const OutputRequest& ask);

// queries/replaying.cpp
Result<Outcome> answer(RequestContext& context, const WhyRequest& ask);
Result<Outcome> answer(RequestContext& context, const DiscRequest& ask);
Result<Outcome> answer(RequestContext& context, const TimelineRequest& ask);
Result<Outcome> answer(RequestContext& context, const CheckRequest& ask);
Result<Outcome> answer(RequestContext& context, const CheckoutRequest& ask);

// queries/web.cpp
Result<Outcome> answer(RequestContext& context, const BoardRequest& ask, BoardOpener& open_board);
Result<Outcome> answer(RequestContext& context, const MovesRequest& ask);
Result<Outcome> answer(RequestContext& context, const CatalogRequest& ask);

// queries/blame.cpp
Result<Outcome> answer(RequestContext& context, const BlameRequest& ask);

// queries/audit.cpp
Result<Outcome> answer(RequestContext& context, const ExportRequest& ask);
Result<Outcome> answer(RequestContext& context, const VerifyRequest& ask);
Result<Outcome> answer(RequestContext& context, const SealRequest& ask);
Result<Outcome> answer(RequestContext& context, const KeyRequest& ask);

// commands/redaction.cpp
Result<Outcome> answer(RequestContext& context, const RedactRequest& ask, Views& views,
                       TextIndex& texts);

// commands/upkeep.cpp
Result<Outcome> answer(RequestContext& context, const BackupRequest& ask);
Result<Outcome> answer(RequestContext& context, const DoctorRequest& ask);

// commands/daemon.cpp
Result<Outcome> answer(RequestContext& context, const ServerStatusRequest& ask);
Result<Outcome> answer(RequestContext& context, const ServerStopRequest& ask);

}  // namespace grid::server
