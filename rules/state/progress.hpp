#pragma once
// A card's work in progress.

#include <map>

#include "events/schema/record.hpp"

namespace grid::rules {

/// The role whose place this one takes. They share a conversation, feedback and repairs.
inline Role base_role(Role role) {
  if (role == Role::integrator) return Role::executor;
  return role == Role::synthesizer ? Role::planner : role;
}

inline bool is_a_repeat(const ReviewFinding& found, const ReviewFinding& earlier) {
  return !found.fingerprint.empty() && found.fingerprint == earlier.fingerprint;
}

struct Conversation {
  RunId id = 0;
  std::string account;
  std::string session;
  Tokens tokens;
  Money cost;  // By the agent's own count, which may start again.

  bool operator==(const Conversation&) const = default;
};

struct Feedback {
  FeedbackGiven given;
  bool heard = false;  // A run has reported since.

  bool operator==(const Feedback&) const = default;
};

/// A role's state on one card.
struct RoleState {
  std::optional<Conversation> conversation;
  std::vector<Feedback> feedback;
  std::uint32_t repairs = 0;
  bool compress = false;

  bool operator==(const RoleState&) const = default;
};

/// The upscaler's directive.
enum class Directive { none, written, approved };

/// What comes before the plan.
struct Groundwork {
  bool scouted = false;
  std::optional<Blob> scout_report;
  Directive directive = Directive::none;
  std::vector<Hypothesis> hypotheses;
  std::uint32_t open_hypotheses = 0;  // Tested since a person last granted more.
  bool diagnosed = false;

  bool has_directive() const { return directive != Directive::none; }
  bool operator==(const Groundwork&) const = default;
};

/// Of a masterplan, and of its subcards' part in it.
struct Waves {
  bool released = false;  // It is this subcard's turn.
  Box<GapsEscalated> escalated;
  std::uint32_t finished = 0;
  bool finished_unseen = false;
  std::optional<GapsTaken> gaps;  // That the planner is at now.
  std::uint32_t gap_rounds = 0;

  bool operator==(const Waves&) const = default;
};

/// The attempts that compete to do a card's work.
struct Contest {
  std::vector<CardId> attempts;
  Box<AttemptsCompared> compared;
  Box<AttemptChosen> chosen;
  bool awaits_commit = false;  // The card's branch has yet to be put at the chosen one.

  bool is_open() const { return !attempts.empty() && !chosen; }
  /// All have ended and been compared, and none is chosen.
  bool is_tied() const { return is_open() && compared; }
  bool operator==(const Contest&) const = default;
};

/// Of a history that does not fit the prompt.
enum class Summarizing { none, wanted, done };

/// What is kept of the runs so far, for those to come.
struct RunHistory {
  std::uint32_t failure_signature = 0;  // Of the last run.
  bool crashed = false;                 // The last run died, or ran out of time.
  std::vector<CapabilityRaised> raised;
  std::vector<BudgetWarned> budget_marks;
  std::vector<AccessRefused> refusals;
  std::vector<Lesson> lessons;
  std::uint32_t questions = 0;  // That a person was asked.
  Summarizing summarizing = Summarizing::none;
  std::optional<Blob> summary;
  Box<ContextUse> context;  // Of the last prompt.

  bool was_summarized() const { return summarizing == Summarizing::done; }
  bool operator==(const RunHistory&) const = default;
};

/// What comes of looking at the running product.
struct Inspection {
  Box<InspectionEnded> ended;  // Of an inspector's own card.
  bool was_served = false;     // A refinement's inspectors have been filed.
  Box<UxJudged> ux;
  CardId refinement = 0;

  bool operator==(const Inspection&) const = default;
};

/// The work that an open pull request has called for.
struct Rounds {
  std::uint32_t count = 0;  // Since a person last granted more.
  bool is_under_way = false;
  std::string offered;             // The commit that the latest began from.
  std::vector<Concern> open;       // Of the one under way.
  std::vector<std::string> heard;  // The keys of all remarks so far.
  std::vector<std::string> tried;  // Those of checks and conflicts, since more were granted.

  bool operator==(const Rounds&) const = default;
};

/// When the base is to be merged into the card's branch, the most urgent last.
enum class BaseMerge { none, before_next_run, now };

/// Going back to Inbox starts it again.
struct Progress {
  Time clock{};    // Since when it has gone on without a person.
  Time renewed{};  // When it started, or a person last had it try again.
  Time started{};  // When it last left Inbox or Closed.
  Stage closed_from = Stage::inbox;
  bool is_queued = false;    // Behind other background missions.
  bool was_retried = false;  // By a person.
  Groundwork groundwork;
  Box<PlanRecorded> plan;
  bool planned = false;               // And no feedback on the plan is open.
  std::optional<Blob> approved_plan;  // The card's text when its plan was approved.
  std::uint32_t tasks_accepted = 0;   // The last task that a person has looked at.
  Waves waves;
  Contest contest;

  bool reported = false;  // The executor is done, and no feedback on the work is open.
  std::optional<Blob> last_report;
  Box<Note> no_change;
  std::vector<Excuse> excuses;
  BaseMerge base_merge = BaseMerge::none;
  std::vector<Note> messages;  // The latest.
  std::uint32_t messages_left = 0;
  std::uint32_t messages_heard = 0;  // The first so many.
  std::vector<CardId> waived_blockers;
  bool withholds_repairs = false;  // A person has asked for the work to go on without an agent.
  bool waives_commands = false;
  Box<CommitMessageSet> commit_message;

  Box<Verification> verification;
  bool checked = false;  // That verification is of the work as it stands, in this stage's sense.
  Box<WorkReviewed> review;            // Of the work as it stands.
  std::vector<ReviewFinding> decided;  // Of all reviews, but for those fixed and reviewed again.
  Box<WorkApproved> approval;
  std::vector<FindingKind> accepted_gaps;
  bool accepts_red_base = false;
  std::string declined;  // The commit to which a person last asked for changes.

  bool was_done = false;  // It has been opened again only to land.
  std::string squashed;   // The commit that was made of its steps.
  std::uint32_t merge_retries = 0;
  Box<ConflictFound> conflict;  // The last, until the work is delivered.
  std::uint32_t conflicts = 0;
  Duration suite_time{};  // Of the last run of the tests on its work.
  Box<WorkDelivered> delivered;
  Box<WorkDelivered> landed;  // The last merge, even if the work goes round again.
  bool awaits_forge = false;  // A pull request of the approved commit is open.
  Rounds rounds;
  bool instructions_followed = false;
  std::string deployed;
  Verdict verdict = Verdict::none;
  std::string judged;  // The commit that it is of.
  std::uint32_t failed_verdicts = 0;
  Inspection inspection;

  std::map<Role, RoleState> roles;
  RunHistory history;
  std::uint32_t retries = 0;  // In a row.
  Time retry_at{};
  std::uint32_t automatic_decisions = 0;

  /// The first task that stops for a person and that nobody has looked at, or null.
  const TaskStop* next_stop() const {
    if (!plan) return nullptr;
    for (const TaskStop& stop : plan->stops) {
      if (stop.task > tasks_accepted) return &stop;
    }
    return nullptr;
  }

  bool has_unheard_message() const { return messages_heard < messages_left; }
  void want_base_merge(BaseMerge when) { base_merge = std::max(base_merge, when); }

  RoleState& of(Role role) { return roles[base_role(role)]; }
  const RoleState& of(Role role) const {
    static const RoleState none;
    const auto found = roles.find(base_role(role));
    return found == roles.end() ? none : found->second;
  }

  bool operator==(const Progress&) const = default;
};

}  // namespace grid::rules
