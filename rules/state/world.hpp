#pragma once
// All state, as the log's events have made it. Start here, then read decide.hpp and next.hpp.

#include <map>

#include "rules/state/archive.hpp"
#include "rules/state/card.hpp"
#include "rules/state/shared.hpp"

namespace grid::rules {

/// The root of a project that is removed, or has lost its folder to another repository. Nothing is
/// ever there, so nothing that is done for that project can reach a stranger's files.
std::string no_folder_for(ProjectId project);

struct ProjectEntry {
  ProjectId id = 0;
  std::string name;
  std::string root;
  std::string first_commit;  // Empty if it has never been found out.
  bool is_removed = false;

  bool has_a_folder() const { return root != no_folder_for(id); }
  bool operator==(const ProjectEntry&) const = default;
};

struct Pause {
  std::string account;
  Time from{};
  Time until{};

  bool operator==(const Pause&) const = default;
};

using Operation = Underway<OperationStarted>;

/// Only its request has what it takes, so the engine can neither carry it out nor finish it.
inline bool is_done_by_its_request(OperationKind kind) {
  return kind == OperationKind::erase_text || kind == OperationKind::try_commands;
}

/// The engine comes in only after a restart.
inline bool is_begun_by_its_request(OperationKind kind) {
  return is_done_by_its_request(kind) || kind == OperationKind::take_over;
}

struct Workspace {
  std::uint64_t version = 0;
  std::optional<WorkspaceSettings> settings;
  Listing listing;
  std::vector<ProjectEntry> projects;  // In the order of their ids, removed ones too.
  std::map<std::string, Time> paused_until;
  std::map<std::string, std::map<std::string, Time>> paused_models;  // By account.
  std::vector<Pause> pauses;  // The latest, which count toward no deadline.
  std::vector<Operation> operations;
  std::map<ProjectId, Seq> last_digests;  // How far each went. 0 is that of all projects.

  /// Those that are not removed.
  std::vector<ProjectEntry> current_projects() const;
  const ProjectEntry* project_at(std::string_view root) const;
  const ProjectEntry* project_named(std::string_view name) const;
  const ProjectEntry& project(ProjectId id) const { return projects.at(id - 1); }
  const Account* account(std::string_view name) const;
  /// Null once it has ended.
  const Operation* operation(Seq intent) const;

  bool operator==(const Workspace&) const = default;
};

/// The workspace's slots and counts. They follow from the events of all cards, and have a version
/// of their own so that a decision which read them is refused if they have moved.
struct Ledger {
  std::uint64_t version = 0;
  std::uint32_t slots_taken = 0;  // By runs, and by worktrees that are being made ready for one.
  std::uint32_t awaiting_review = 0;
  RunId last_run = 0;
  std::chrono::sys_days day{};
  std::uint32_t runs_that_day = 0;
  Money spent_that_day;
  std::map<ProjectId, CardId> checkouts;  // The card that works in each main checkout.
  std::vector<CardId> background;         // The background missions that are active.
  std::vector<CardId> conflicting;        // Those with a conflict, in the order of their turns.
  std::chrono::sys_days month{};          // Its first day.
  std::map<ProjectId, Money> spent;       // In that month. 0 is the whole workspace.

  /// 0 if no card works in the project's main checkout.
  CardId checkout_holder(ProjectId project) const {
    return checkouts.contains(project) ? checkouts.at(project) : 0;
  }
  bool operator==(const Ledger&) const = default;
};

/// Its first day, in UTC.
std::chrono::sys_days month_of(Time time);

struct Project {
  std::uint64_t version = 0;
  std::optional<Settings> settings;
  Listing listing;
  std::string path;
  std::vector<ProjectTrusted> trusted;
  std::vector<CardId> triggers;  // The definitions that watch it.

  bool operator==(const Project&) const = default;
};

/// A lesson of verified work. It is on its project's stream.
struct Learning {
  std::uint64_t id = 0;
  ProjectId project = 0;
  Lesson lesson;
  CardId card = 0;
  std::uint32_t evidence = 0;
  Time last_used{};  // Or added, or confirmed.
  bool is_forgotten = false;

  bool operator==(const Learning&) const = default;
};

/// A run that has not ended.
struct Run {
  std::uint64_t version = 0;
  CardId card = 0;
  ProjectId project = 0;
  Money cap;
  bool launched = false;
  std::string session;
  Time last_activity{};
  Time last_beat{};
  bool quiet = false;

  bool operator==(const Run&) const = default;
};

/// All of a world but its cards.
struct Globals {
  Seq seq = 0;
  Time time{};
  Workspace workspace;
  Ledger ledger;
  std::vector<Project> projects;
  std::map<RunId, Run> runs;
  CardId last_card = 0;
  std::vector<Learning> learnings;

  bool operator==(const Globals&) const = default;
};

/// Card numbers, with both ends.
struct CardRange {
  CardId first = 0;
  CardId last = 0;
};

/// A value: copying it is cheap, and a copy may go to another thread. What it points to lasts as
/// long as it does, or an unchanged copy of it.
class World {
 public:
  World() : World(Globals{}) {}

  // For snapshots. A world whose cards have not all been restored answers only for those that have.
  explicit World(Globals globals);
  void restore(Card card);
  Globals globals() const;
  /// Drops those cards from memory. From now on it asks `archive` for any that it lacks.
  void evict(const std::vector<CardId>& cards, std::shared_ptr<const Archive> archive);
  std::vector<CardRange> archived() const;

  Seq seq() const { return seq_; }
  Time time() const { return time_; }

  const Workspace& workspace() const { return *workspace_.get(); }
  const Ledger& ledger() const { return ledger_; }
  const std::map<RunId, Run>& live_runs() const { return *runs_.get(); }
  CardId last_card() const { return cards_.last_id(); }
  std::uint64_t last_learning() const { return learnings_.last_id(); }

  // Null if there is none.
  const Project* project(ProjectId id) const { return projects_.find(id); }
  const Card* card(CardId id) const;
  /// The same, but an archived card stays in memory only for as long as the result does.
  std::shared_ptr<const Card> peek(CardId id) const;
  const Run* run(RunId id) const;
  const Learning* learning(std::uint64_t id) const { return learnings_.find(id); }

  /// Every card that is not archived, and so all that are open or busy, the oldest first.
  std::vector<const Card*> cards_in_memory() const { return cards_.values(); }
  bool is_in_memory(CardId id) const { return cards_.find(id) != nullptr; }
  /// The cards that have changed, been loaded or been archived since an earlier world of this log.
  std::vector<CardId> changes_in_memory(const World& earlier) const;
  /// Of all cards, the oldest first.
  void each_label(const LabelVisitor& visit) const;
  /// The same for whole cards, each of which may last only for the call.
  void each_card(const std::function<void(const Card&)>& visit) const;
  /// An archived card that is asked for stays in memory for all copies of a world. What this copy
  /// asks for goes with it and its own copies, so it is for whoever may ask for many.
  World for_browsing() const;

  /// How many events the stream has had.
  std::uint64_t version(const Stream& stream) const;

  /// Total: what has happened is never refused.
  friend World evolve(World world, const Record& record);

 private:
  class ArchiveCache;

  Card& edit_card(CardId id);
  void share_settings(CardId id);
  void count(const Record& record);
  void charge(const Record& record, Money cost);
  void list(std::vector<CardId>& cards, CardId card, bool is_listed);
  void update_lists(const Card& card);
  void learn(const Record& record);

  Seq seq_ = 0;
  Time time_{};
  Shared<Workspace> workspace_;
  Ledger ledger_;
  Table<Project> projects_;
  Table<Card> cards_;
  Table<Learning> learnings_;
  Shared<std::map<RunId, Run>> runs_;
  std::shared_ptr<ArchiveCache> archive_cache_;  // Null unless it has an archive.
};

World evolve(World world, const Record& record);

using CardsBySource = std::map<std::string, CardId>;
CardsBySource imported_cards(const World& world);

}  // namespace grid::rules
