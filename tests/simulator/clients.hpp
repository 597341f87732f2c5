#pragma once

#include <deque>
#include <map>

#include "tests/simulator/checks/witness.hpp"
#include "tests/simulator/fakes/life.hpp"
#include "tests/simulator/narrator.hpp"

namespace grid::test {

/// They send commands, send them again if no answer comes, and hold the log to each answer.
class Clients {
 public:
  Clients(Dice& dice, Narrator& narrator) : dice_(dice), narrator_(narrator) {}

  void send(Life& life, actors::Submit command) { post(life, {std::move(command)}); }
  /// The oldest that is unanswered. False if there is none.
  bool resend(Life& life);
  /// Takes the replies that have come.
  void listen(const Witness& witness);
  /// The daemon has died.
  void hang_up();

  bool are_waiting() const { return !in_flight_.empty(); }

  bool lose_replies = false;

 private:
  struct Request {
    actors::Submit command;
    int sends = 0;
  };

  void post(Life& life, Request request);

  Dice& dice_;
  Narrator& narrator_;
  std::size_t tickets_ = 0;
  std::map<std::size_t, Request> in_flight_;
  std::vector<std::pair<std::size_t, Result<actors::Accepted>>> replies_;
  std::deque<Request> unanswered_;
};

}  // namespace grid::test
