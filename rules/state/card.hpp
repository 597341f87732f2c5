#pragma once
// A card's state: facts that its events have established, from which `due` tells what comes next.

#include <algorithm>
#include <array>

#include "rules/state/progress.hpp"
#include "rules/state/shared.hpp"

namespace grid::rules {

/// An effect whose intent is durable and whose outcome is not yet.
template <class Intent>
struct Underway {
  Intent intent;
  Time since{};
  Seq seq = 0;

  bool operator==(const Underway&) const = default;
};

struct Tree {
  WorktreeReady place;
  std::string tip;
  bool ready = false;     // No run has been in it since it was last prepared.
  std::string throwaway;  // The commit of which there is a throwaway tree that no run has used.
  std::vector<std::string> bases;  // That have been merged in since it was forked, the latest last.
  std::vector<CardId> stacked_on;
  bool was_moved = false;      // Its history holds a base that the work has been taken off.
  bool had_conflicts = false;  // So a commit of it may hold their markers.

  bool operator==(const Tree&) const = default;
};

/// What a definition knows of its firings.
struct Firings {
  Box<ScheduleArmed> armed;
  std::vector<CardId> runs;  // Those that may still be open.
  std::vector<Firing> queued;
  std::vector<CardId> causes;  // Of its latest firings.
  std::uint32_t count = 0;
  Time last{};

  bool operator==(const Firings&) const = default;
};

/// Kept so that what a night has cost is known without reading its events.
struct EndedRun {
  Seq seq = 0;
  Duration took{};
  Usage usage;

  bool operator==(const EndedRun&) const = default;
};

/// Nothing is done for a card in such a stage.
inline bool is_inactive(Stage stage) {
  return stage == Stage::inbox || stage == Stage::closed;
}

/// Whether the worktree is to be removed, and what then becomes of its branch.
enum class Cleanup { none, keep_branch, drop_branch };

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
  Box<Mission> mission;
  std::optional<Blob> goal;  // Of a mission, as it was typed.
  Errand errand = Errand::none;
  bool is_autonomous = false;
  bool was_promoted = false;  // To the board.
  std::string source;         // Of an imported card.
  Box<Origin> origin;
  bool is_idea = false;
  std::optional<CardDeleted> deletion;
  CardText text;
  Seq file_seq = 0;  // Of the last event that changed what its file shows.
  Box<FileRead> last_save;
  std::vector<Attachment> attachments;

  CardId parent = 0;
  bool is_planned = false;         // By its masterplan's planner.
  std::vector<std::string> files;  // That the planner named for it.
  std::vector<CardId> subcards;
  std::vector<CardId> attempts;          // Those subcards that are attempts, at whichever card.
  std::vector<CardId> project_branches;  // Those that stand for another project.
  CardId attempt_of = 0;
  std::vector<CardId> blocked_by;
  CardId follows = 0;
  Box<Reversal> reverts;

  Schedule schedule;
  Firings firings;
  CardId run_of = 0;
  std::uint32_t depth = 0;
  CardId cause = 0;  // The card at the start of the chain of triggers that filed it.

  Stage stage = Stage::inbox;
  std::optional<Resolution> resolution;
  Box<Progress> when_done;  // If it was done, and has been in Inbox ever since.
  Shared<CardConfigured> config;
  Progress progress;
  std::vector<NoteAdded> notes;

  Box<Tree> tree;
  Cleanup cleanup = Cleanup::none;
  std::string kept_branch;  // Left behind by its last worktree.
  std::string last_tip;     // Of that worktree.
  Box<Note> cleanup_problem;
  Box<PullRequest> pull_request;
  Box<Issue> issue;
  std::string issue_status;  // That its comment there shows.
  std::string server_url;    // While its dev server is up.

  // At most one of these two is set.
  Box<Underway<RunStarted>> run;
  Box<Underway<StepStarted>> step;
  bool stopping = false;
  Time stop_at{};
  Box<CheckpointOpened> checkpoint;
  Seq checkpoint_seq = 0;
  Time checkpoint_at{};
  Time closed_at{};

  std::uint32_t runs = 0;
  std::uint32_t steps = 0;
  std::uint32_t checkpoints = 0;
  std::uint32_t commits = 0;  // That Grid has saved or seen.
  Duration run_time{};        // Of all its ended runs.
  Money cost;
  bool cost_is_partial = false;
  std::vector<EndedRun> ended_runs;

  const Settings& settings() const { return config->settings; }
  /// Its own or its masterplan's; null if there is none.
  const Mission* effective_mission() const {
    const Box<Mission>& found = mission ? mission : config->mission;
    return found ? &*found : nullptr;
  }
  /// It looks at the running product for its masterplan, and has no worktree.
  bool is_inspector() const {
    return errand == Errand::visual_inspector || errand == Errand::e2e_exerciser ||
           errand == Errand::persona;
  }
  bool is_attempt() const { return errand == Errand::attempt; }
  bool is_project_branch() const { return errand == Errand::project_branch; }
  /// A subcard whose work is a piece of its masterplan's.
  bool is_part() const { return parent != 0 && !is_attempt() && !is_project_branch(); }
  bool has_parts() const { return is_project_branch() || subcards.size() > attempts.size(); }
  /// It delivers a masterplan's work to one of several projects.
  bool spans_projects() const { return is_project_branch() || !project_branches.empty(); }
  /// Its work is reviewed and delivered as its own, and not as another card's.
  bool delivers_itself() const { return parent == 0 || is_project_branch(); }
  /// The card from whose branch it starts. 0 if it starts from a project's base.
  CardId branch_card() const {
    if (delivers_itself()) return 0;
    if (is_attempt()) return attempt_of;
    return config->branch_card == 0 ? parent : config->branch_card;
  }
  /// Its masterplan, or else itself.
  CardId head() const { return parent == 0 ? id : parent; }
  /// Itself, and then its subcards, deleted ones too.
  std::vector<CardId> family() const {
    std::vector<CardId> members{id};
    members.insert(members.end(), subcards.begin(), subcards.end());
    return members;
  }
  bool awaits_cleanup() const { return tree && cleanup != Cleanup::none; }
  bool has_live_tree() const { return tree && cleanup == Cleanup::none; }
  bool works_on_base() const { return tree && tree->place.mode == WorkspaceMode::base; }
  const std::string& latest_commit() const { return tree ? tree->tip : last_tip; }
  /// Empty if it has none.
  const std::string& branch() const { return tree ? tree->place.branch : kept_branch; }
  bool is_busy() const { return run || step; }
  bool is_deleted() const { return deletion.has_value(); }
  bool is_open() const { return stage != Stage::closed && !is_deleted(); }
  bool is_definition() const {
    return schedule.cadence != Cadence::none || schedule.trigger != Trigger::none;
  }
  /// A run in this role may change the worktree.
  bool is_written_by(Role role) const {
    return base_role(role) == Role::executor && config->manner != Manner::research;
  }
  bool is_being_executed() const { return run && is_written_by(run->intent.role); }
  bool is_in(StepKind kind) const { return step && step->intent.kind == kind; }
  /// Whether the work lands, or is deployed, is not known until the step ends.
  bool is_being_delivered() const { return is_in(StepKind::deliver) || is_in(StepKind::deploy); }
  bool is_active() const { return !is_inactive(stage); }
  bool has_stage(Stage some_stage) const { return contains(config->stages, some_stage); }
  /// Puts stages in this card's order, where Verify may come before Deliver.
  int rank(Stage some_stage) const {
    const auto verify = std::find(config->stages.begin(), config->stages.end(), Stage::verify);
    const bool delivers_last =
        std::find(verify, config->stages.end(), Stage::deliver) != config->stages.end();
    if (delivers_last && some_stage == Stage::deliver) return static_cast<int>(Stage::verify);
    if (delivers_last && some_stage == Stage::verify) return static_cast<int>(Stage::deliver);
    return static_cast<int>(some_stage);
  }

  bool operator==(const Card&) const = default;
};

/// As a blocker. A definition never closes, so it holds nothing up.
inline bool holds_others_up(const Card& blocker) {
  return blocker.is_open() && !blocker.is_definition();
}

/// Whether work that is delivered this way ends up on the base.
inline bool reaches_base(Delivery delivery) {
  return delivery != Delivery::branch && delivery != Delivery::push;
}

/// Where the base was when the work had landed: the last commit of its batch.
inline const std::string& tested_commit(const WorkDelivered& delivered) {
  return delivered.tested.empty() ? delivered.landed : delivered.tested;
}

/// It is done, and as far as the log knows its work is only on its branch.
inline bool may_land(const Card& card) {
  const Progress& progress = card.progress;
  return card.resolution == Resolution::done && card.delivers_itself() && !card.branch().empty() &&
         !card.works_on_base() && progress.approval && !progress.landed && progress.verification &&
         !progress.verification->is_empty;
}

inline bool has_open_pull_request(const Card& card) {
  return card.pull_request && card.pull_request->state == PullRequestState::open;
}

/// It is being worked on again, for a pull request that is open.
inline bool is_in_a_round(const Card& card) {
  return card.progress.rounds.is_under_way && has_open_pull_request(card);
}

/// Its commits are only steps, of which one commit is made before the work is delivered.
inline bool is_to_be_squashed(const Card& card) {
  if (card.settings().workspace_mode == WorkspaceMode::base) return false;
  return card.settings().squash ||
         (card.tree && (card.tree->was_moved || card.tree->had_conflicts));
}

/// In a guided card, the first step that is not done; 0 if there is none.
inline std::uint32_t open_step(const Card& card) {
  const std::vector<bool>& steps = card.text.outline.tasks;
  for (std::uint32_t step = card.progress.tasks_accepted + 1; step <= steps.size(); ++step) {
    if (!steps[step - 1]) return step;
  }
  return 0;
}

// `cards` is a World or a Decision.

/// The subcards whose work lands on this card's branch, closed and deleted ones too.
std::vector<CardId> parts_of(auto& cards, const Card& card) {
  if (!card.has_parts()) return {};
  std::vector<CardId> parts = cards.card(card.head())->subcards;
  std::erase_if(parts, [&](CardId id) {
    const Card& subcard = *cards.card(id);
    return !subcard.is_part() || subcard.project != card.project;
  });
  return parts;
}

/// The card with whose delivery this card's work leaves: itself, unless it is a subcard.
const Card& carrier_of(auto& cards, const Card& card) {
  const Card* found = &card;
  while (!found->delivers_itself()) found = cards.card(found->branch_card());
  return *found;
}

/// The card whose work an attempt does; any other card itself.
const Card& original_of(auto& cards, const Card& card) {
  return card.is_attempt() ? *cards.card(card.attempt_of) : card;
}

void evolve(Card& card, const Record& record);

}  // namespace grid::rules
