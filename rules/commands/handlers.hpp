#pragma once
// One rule for each action, by the file that holds it. decide.cpp picks the one for a command.

#include "rules/state/decision.hpp"

namespace grid::rules {

using NewText = std::optional<CardText>;

// workspace.cpp
Result<> handle(Decision& decision, const ConfigureWorkspace& action);
Result<> handle(Decision& decision, const ConfigureProject& action);
Result<> handle(Decision& decision, const TrustFile& action);
Result<> handle(Decision& decision, const Redact& action);
Result<> handle(Decision& decision, const RecordRepair& action);
Result<> handle(Decision& decision, const ResetBudget& action);
Result<> handle(Decision& decision, const MarkDigest& action);

// filing.cpp
Result<> handle(Decision& decision, const FileCard& action);
Result<> handle(Decision& decision, const RevertCard& action);

// editing.cpp
Result<> handle(Decision& decision, const EditCard& action, const NewText& text);
Result<> handle(Decision& decision, const ReopenCard& action, const NewText& text);
Result<> handle(Decision& decision, const TickTask& action, const NewText& text);
Result<> handle(Decision& decision, const ReadFile& action, const NewText& text);

// projects.cpp
Result<> handle(Decision& decision, const RegisterProject& action);
Result<> handle(Decision& decision, const LocateProject& action);
Result<> handle(Decision& decision, const RemoveProject& action);

// backlog.cpp
Result<> handle(Decision& decision, const PromoteCard& action);
Result<> handle(Decision& decision, const RefineCard& action);
Result<> handle(Decision& decision, const DeleteCard& action);
Result<> handle(Decision& decision, const RestoreCard& action);

// firing.cpp
Result<> handle(Decision& decision, const FireCard& action);
Result<> handle(Decision& decision, const KeepSchedule& action);

// branches.cpp
Result<> handle(Decision& decision, const SyncBranch& action);

// by_hand.cpp
Result<> handle(Decision& decision, const Land& action);
Result<> handle(Decision& decision, const ChooseAttempt& action);
Result<> handle(Decision& decision, const Recheck& action);

// operations.cpp
Result<> handle(Decision& decision, const StartOperation& action);
Result<> handle(Decision& decision, const EndOperation& action);

// moves.cpp
Result<> handle(Decision& decision, const MoveCard& action);
Result<> handle(Decision& decision, const Reject& action);
Result<> handle(Decision& decision, const Stop& action);

// answers.cpp
Result<> handle(Decision& decision, const Approve& action);
Result<> handle(Decision& decision, const RequestChanges& action);
Result<> handle(Decision& decision, const Answer& action, const NewText& text);
Result<> handle(Decision& decision, const Retry& action);
Result<> handle(Decision& decision, const Say& action);
Result<> handle(Decision& decision, const Hear& action);
Result<> handle(Decision& decision, const NoticeTip& action);

// outcomes/liveness.cpp
Result<> handle(Decision& decision, const ObserveRun& action);
Result<> handle(Decision& decision, const AddNote& action);
Result<> handle(Decision& decision, const Beat& action);
Result<> handle(Decision& decision, const Warn& action);

// outcomes/runs.cpp
Result<> handle(Decision& decision, const EndRun& action, const NewText& text);

// outcomes/steps.cpp
Result<> handle(Decision& decision, const EndStep& action, const NewText& text);

// launching.cpp
Result<> handle(Decision& decision, const ResumeMission& action);

// learning.cpp
Result<> handle(Decision& decision, const AddLearning& action);
Result<> handle(Decision& decision, const ForgetLearning& action);

// importing.cpp
Result<> handle(Decision& decision, const ImportCards& action);

// issues.cpp
Result<> handle(Decision& decision, const TakeIssue& action);
Result<> handle(Decision& decision, const FollowIssue& action, const NewText& text);
Result<> handle(Decision& decision, const AnswerIssue& action);
Result<> handle(Decision& decision, const WarnProject& action);

// consequences.cpp
Result<> handle(Decision& decision, const Proceed& action);

}  // namespace grid::rules
