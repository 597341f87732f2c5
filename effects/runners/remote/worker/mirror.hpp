#pragma once
// A worker's copy of one of the daemon's worktrees. The job gets a git folder of its own there.
// Grid's git never opens that one, so nothing that the job does to it changes what comes home.

#include <map>

#include "effects/process/command.hpp"
#include "events/schema/transport.hpp"

namespace grid::remote {

class Mirror {
 public:
  using Paths = std::vector<std::string>;

  /// The order must have a tree, and outlive this.
  explicit Mirror(const RemoteOrder& order);

  /// Says what it has, and what it needs.
  void describe(WorkerGreeting& greeting) const;
  /// Brings the tree to the commit, after taking in the bundle if that is there. False if it is as
  /// wanted already, so that none of the tree's own files need to follow.
  Result<bool> check_out(const fs::path& bundle);
  /// Once those files have come.
  Result<> finish_checkout() const;

  /// All that are tracked, and those that are neither ignored nor made by set-up.
  Result<Paths> files() const;
  /// What a set-up makes between these two is no part of the work.
  Result<> begin_set_up() const;
  Result<> end_set_up(bool has_passed) const;

 private:
  bool is_the_same_tree() const;
  Result<> take_commits(const fs::path& bundle) const;
  Result<Paths> untracked() const;
  Result<> keep_out(const Paths& paths) const;
  Result<> note_times();
  Result<> make_jobs_git_folder() const;
  Result<> finish_jobs_index() const;

  Result<std::string> in_store(std::vector<std::string> arguments, std::string input = {}) const;
  Result<std::string> in_tree(std::vector<std::string> arguments) const;

  const RemoteOrder& order_;
  const TreeState& wanted_;
  fs::path folder_;
  fs::path notes_;
  std::map<std::string, fs::file_time_type> times_;  // Of the files that the checkout changes.
};

}  // namespace grid::remote
