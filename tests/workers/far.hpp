#pragma once
// A workspace whose cards run on the runner "far". Its agents share no file with the test.

#include "tests/harness/workspace.hpp"

namespace grid::test {

inline constexpr const char* box = "localhost/box:1";

class Far : public Workspace {
 public:
  /// Shell code for the roles that are not to do the usual. It has the functions `work`, `review`
  /// and `hold`, which waits for `let_go`.
  using Roles = std::map<std::string, std::string>;

  void configure_far(const Json& runner, const Roles& roles, const Json& patch = Json::object());
  /// That, and `gridctl init`.
  void start_far(const Json& runner, const Roles& roles, const Json& patch = Json::object());

  /// Until an agent of the card has reached `hold` that often.
  void await_holding(const std::string& card, std::size_t times = 1) const;
  void let_go(const std::string& card) const;
  /// Until the card's activity has those words.
  void await_activity(const std::string& ref, const std::string& words) const;

  /// Cards 2, 3 and 4, each after the last. Their executors tick a task, and then hold.
  static Roles three_waves();
  /// Card 3 must have lost a run, and the others none.
  void expect_three_waves_landed() const;

  /// How the runs of a card's executor have ended, joined by spaces.
  std::string executors_endings(int card) const;
};

/// Workers take longer than `eventually` waits.
bool in_the_end(const std::function<bool()>& holds);

}  // namespace grid::test
