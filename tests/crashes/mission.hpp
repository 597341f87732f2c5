#pragma once
// What the crash tests share: a mission with every kind of effect, and how it must end.

#include "tests/harness/workspace.hpp"

namespace grid::test {

class Mission : public Workspace {
 public:
  /// The base moves during the plan, and the executor ticks a task and needs one repair, which
  /// brings the proof. There is one slot, so the mission hangs if a crash leaks it.
  void prepare();

  /// All that must hold once that mission is done, whatever befell it.
  void expect_done_once() const;
  /// Two waves. The first subcard asks a question, and by its answer conflicts with the second.
  void prepare_pipeline();
  /// Plays the person, and checks that all was done once.
  void see_pipeline_through() const;

  /// No worktree, branch or slot.
  void expect_nothing_left() const;

  /// Shell code that kills the present daemon, the first time that it is reached. It then lingers,
  /// so that the next daemon finds it at work.
  std::string kill_once() const;
  bool has_killed() const { return is_there(stage() / "killed"); }
  void hook(const std::string& name, const std::string& code) const;

  /// Shell code that counts how often it is reached, and that count.
  std::string tally(const std::string& name) const;
  std::size_t tallied(const std::string& name) const;
  std::size_t commands_logged(const std::string& purpose) const;
  /// How each run of the role ended.
  Words endings(const std::string& role) const;
};

}  // namespace grid::test
