#pragma once
// One rule for each action, by the file that holds it. Only decide.cpp calls them.

#include "rules/turn.hpp"

namespace grid::rules {

using NewText = std::optional<CardText>;

// workspace.cpp
Result<> handle(Turn& turn, const ConfigureWorkspace& action);
Result<> handle(Turn& turn, const RegisterProject& action);
Result<> handle(Turn& turn, const ConfigureProject& action);
Result<> handle(Turn& turn, const TrustFile& action);
Result<> handle(Turn& turn, const Redact& action);
Result<> handle(Turn& turn, const RecordRepair& action);

// card/filing.cpp
Result<> handle(Turn& turn, const FileCard& action);
Result<> handle(Turn& turn, const RevertCard& action);

// card/editing.cpp
Result<> handle(Turn& turn, const EditCard& action, const NewText& text);
Result<> handle(Turn& turn, const TickTask& action, const NewText& text);
Result<> handle(Turn& turn, const ReadFile& action, const NewText& text);

// board/backlog.cpp
Result<> handle(Turn& turn, const PromoteCard& action);
Result<> handle(Turn& turn, const RefineCard& action);
Result<> handle(Turn& turn, const DeleteCard& action);
Result<> handle(Turn& turn, const RestoreCard& action);

// board/firing.cpp
Result<> handle(Turn& turn, const FireCard& action);
Result<> handle(Turn& turn, const KeepSchedule& action);

// card/branches.cpp
Result<> handle(Turn& turn, const SyncBranch& action);
Result<> handle(Turn& turn, const RecordBranch& action);

// card/moves.cpp
Result<> handle(Turn& turn, const MoveCard& action);
Result<> handle(Turn& turn, const Reject& action);

// card/stopping.cpp
Result<> handle(Turn& turn, const Stop& action);

// card/answers.cpp
Result<> handle(Turn& turn, const Approve& action);
Result<> handle(Turn& turn, const RequestChanges& action);
Result<> handle(Turn& turn, const Answer& action, const NewText& text);
Result<> handle(Turn& turn, const Retry& action);
Result<> handle(Turn& turn, const Say& action);
Result<> handle(Turn& turn, const NoticeTip& action);

// card/liveness.cpp
Result<> handle(Turn& turn, const ObserveRun& action);
Result<> handle(Turn& turn, const AddNote& action);
Result<> handle(Turn& turn, const Beat& action);
Result<> handle(Turn& turn, const Warn& action);

// card/run_outcomes.cpp
Result<> handle(Turn& turn, const EndRun& action, const NewText& text);

// card/step_outcomes.cpp
Result<> handle(Turn& turn, const EndStep& action, const NewText& text);

// mission/launching.cpp
Result<> handle(Turn& turn, const ResumeMission& action);

// mission/budget.cpp
Result<> handle(Turn& turn, const ResetBudget& action);

// mission/learning.cpp
Result<> handle(Turn& turn, const AddLearning& action);
Result<> handle(Turn& turn, const ForgetLearning& action);

// board/importing.cpp
Result<> handle(Turn& turn, const ImportCards& action);

// card/due.cpp
Result<> handle(Turn& turn, const Proceed& action);

}  // namespace grid::rules
