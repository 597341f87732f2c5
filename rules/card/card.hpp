#pragma once
// A card's state: facts that its events have established, from which `due` tells what comes next.
// A new field must be listed in replay/snapshot_codec.cpp too.

#include <algorithm>
#include <array>

#include "events/schema/record.hpp"

namespace grid::rules {

/// An effect whose intent is durable and whose outcome is not yet.
template <class Intent>
struct Underway {
  Intent intent;
  Time since{};
  Seq seq = 0;

  bool operator==(const Underway&) const = default;
};

struct Conversation {
  RunId id = 0;
  std::string account;
  std::string session;
  Tokens tokens;

  bool operator==(const Conversation&) const = default;
};

struct Feedback {
  FeedbackGiven given;
  bool heard = false;  // A run has reported since.

  bool operator==(const Feedback&) const = default;
};

/// What the card has had to do with one role.
struct Dealings {
  std::optional<Conversation> conversation;
  std::vector<Feedback> feedback;
  std::uint32_t repairs = 0;
  bool compress = false;

  bool operator==(const Dealings&) const = default;
};

/// How far the card has come. Going back to Inbox starts it anew.
struct Progress {
  std::optional<PlanRecorded> plan;
  bool planned = false;               // And no feedback on the plan is open.
  std::optional<Blob> approved_plan;  // The card's text when its plan was approved.
  std::uint32_t tasks_accepted = 0;   // The last task that a person has looked at.

  bool reported = false;  // The executor is done, and no feedback on the work is open.
  std::optional<Blob> last_report;
  std::optional<Note> no_change;
  bool merge_base_first = false;
  bool sync_is_wanted = false;  // That merge, and at once.
  std::vector<Note> messages;
  bool has_unheard_message = false;
  std::vector<CardId> waived_blockers;

  std::optional<Verification> verification;
  bool checked = false;  // That verification is of the work as it stands, in this stage's sense.
  std::optional<WorkReviewed> review;  // Of the work as it stands.
  std::optional<WorkApproved> approval;
  std::vector<FindingKind> accepted_gaps;
  bool accepts_red_base = false;
  std::string declined;  // The commit to which a person last asked for changes.

  std::uint32_t merges_outrun = 0;
  std::optional<WorkDelivered> delivered;
  std::optional<WorkDelivered> landed;  // The last merge, even if the work goes round again.
  bool awaits_forge = false;            // A pull request of the approved commit is open.
  bool instructions_followed = false;
  std::string deployed;
  Verdict verdict = Verdict::none;

  std::array<Dealings, std::size(Names<Role>::all)> dealings;
  std::uint32_t retries = 0;  // In a row.
  Time retry_at{};
  std::uint32_t automatic_decisions = 0;
  bool bounds_were_renewed = false;

  /// The first task that stops for a person and that nobody has looked at, or null.
  const TaskStop* next_stop() const {
    if (!plan) return nullptr;
    for (const TaskStop& stop : plan->stops) {
      if (stop.task > tasks_accepted) return &stop;
    }
    return nullptr;
  }

  Dealings& with(Role role) { return dealings.at(static_cast<std::size_t>(role)); }
  const Dealings& with(Role role) const { return dealings.at(static_cast<std::size_t>(role)); }

  bool operator==(const Progress&) const = default;
};

struct Tree {
  WorktreeReady place;
  std::string tip;
  bool ready = false;  // No run has been in it since it was last made fit.

  bool operator==(const Tree&) const = default;
};

/// What a definition knows of its firings.
struct Firings {
  std::optional<ScheduleArmed> armed;
  std::vector<CardId> runs;  // Those that may still be open.
  std::vector<Firing> queued;
  std::uint32_t count = 0;
  Time last{};

  bool operator==(const Firings&) const = default;
};

struct Card {
  CardId id = 0;
  std::uint64_t version = 0;
  Seq last_seq = 0;
  Time filed_at{};

  ProjectId project = 0;
  std::string title;
  std::string slug;
  std::string stem;
  std::string type;
  std::optional<Difficulty> difficulty;
  bool difficulty_is_suggested = false;
  CardOptions options;
  std::string author;
  std::optional<Mission> mission;
  std::optional<Origin> origin;
  bool is_idea = false;
  std::optional<CardDeleted> deletion;
  CardText text;
  Seq file_seq = 0;  // Of the last event that changed what its file shows.
  std::optional<FileRead> last_save;
  std::vector<Attachment> attachments;

  CardId parent = 0;
  bool is_planned = false;  // By its masterplan's planner.
  std::vector<CardId> subcards;
  std::vector<CardId> blocked_by;
  CardId follows = 0;
  std::optional<Reversal> reverts;

  Schedule schedule;
  Firings firings;
  CardId run_of = 0;
  std::uint32_t depth = 0;

  Stage stage = Stage::inbox;
  std::optional<Resolution> resolution;
  CardConfigured fixed;
  Progress progress;
  std::vector<NoteAdded> notes;

  std::optional<Tree> tree;
  bool tree_is_spent = false;
  bool keep_branch = false;
  std::string kept_branch;  // Left behind by its last worktree.
  std::string last_tip;     // Of that worktree.
  std::optional<Note> cleanup_problem;
  std::optional<PullRequest> pull_request;

  // At most one of these two is set.
  std::optional<Underway<RunStarted>> run;
  std::optional<Underway<StepStarted>> step;
  bool stopping = false;
  std::optional<CheckpointOpened> checkpoint;
  Seq checkpoint_seq = 0;

  std::uint32_t runs = 0;
  std::uint32_t steps = 0;
  std::uint32_t checkpoints = 0;
  Money cost;
  bool cost_is_partial = false;

  const Settings& settings() const { return fixed.settings; }
  const std::string& latest_commit() const { return tree ? tree->tip : last_tip; }
  bool is_busy() const { return run || step; }
  bool is_deleted() const { return deletion.has_value(); }
  bool is_open() const { return stage != Stage::closed && !is_deleted(); }
  bool is_definition() const {
    return schedule.cadence != Cadence::none || schedule.trigger != Trigger::none;
  }
  /// A run in this role may change the worktree.
  bool is_written_by(Role role) const {
    return role == Role::executor && fixed.manner != Manner::research;
  }
  bool is_being_executed() const { return run && is_written_by(run->intent.role); }
  bool is_in(StepKind kind) const { return step && step->intent.kind == kind; }
  bool is_on_its_way() const { return stage != Stage::inbox && stage != Stage::closed; }
  bool walks(Stage some_stage) const { return contains(fixed.stages, some_stage); }
  /// Puts stages in the order of its walk, where Verify may come before Deliver.
  int rank(Stage some_stage) const {
    const auto verify = std::find(fixed.stages.begin(), fixed.stages.end(), Stage::verify);
    const bool delivers_last =
        std::find(verify, fixed.stages.end(), Stage::deliver) != fixed.stages.end();
    if (delivers_last && some_stage == Stage::deliver) return static_cast<int>(Stage::verify);
    if (delivers_last && some_stage == Stage::verify) return static_cast<int>(Stage::deliver);
    return static_cast<int>(some_stage);
  }

  bool operator==(const Card&) const = default;
};

/// Whether work that is delivered this way ends up on the base.
inline bool reaches_base(Delivery delivery) {
  return delivery != Delivery::branch && delivery != Delivery::push;
}

void evolve(Card& card, const Record& record);

}  // namespace grid::rules
