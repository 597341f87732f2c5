#include "tests/simulator/clients.hpp"

#include <utility>

namespace grid::test {
namespace {

constexpr int most_sends = 3;

void expect_stored(const Witness& witness, const actors::Submit& command,
                   const actors::Accepted& accepted) {
  const std::optional<CardId> stored = witness.outcome_of(command.id);
  const Action& action = command.proposal.action;
  const bool leaves_a_record = is_one_of<FileCard, AddNote, ReadFile, Say, Reject>(action);
  expect(accepted.world.seq() <= witness.world().seq() && (stored || !leaves_a_record),
         promise::nothing_lost, command.card, "a command is acknowledged that is not stored");
  expect(!action.is<FileCard>() || stored == accepted.card, promise::only_once, accepted.card,
         "the reply names another card than was filed");
}

bool is_a_bug(const Error& error) {
  if (error.code == "internal") return !error.message.ends_with("is being restarted");
  return error.kind == ErrorKind::damaged;
}

bool may_pass(const Error& error) {
  return error.kind == ErrorKind::storage || error.code == "internal";
}

}  // namespace

void Clients::post(Life& life, Request request) {
  const actors::Submit& command = request.command;
  narrator_.say("{} on card {}: action @{}", command.id, command.card,
                command.proposal.action.index());
  if (++request.sends > 1) narrator_.count("resend");
  const std::size_t ticket = ++tickets_;
  life.post(command, [this, ticket](const actors::Submitted& reply) {
    replies_.emplace_back(ticket, reply.result);
  });
  // An impatient one sends it again before the first has been answered.
  if (lose_replies && dice_.one_in(8)) unanswered_.push_back(request);
  in_flight_.emplace(ticket, std::move(request));
}

bool Clients::resend(Life& life) {
  if (unanswered_.empty()) return false;
  Request request = std::move(unanswered_.front());
  unanswered_.pop_front();
  if (request.sends < most_sends) post(life, std::move(request));
  return true;
}

void Clients::listen(const Witness& witness) {
  for (const auto& [ticket, reply] : std::exchange(replies_, {})) {
    Request request = std::move(in_flight_.extract(ticket).mapped());
    narrator_.say("{}: {}", request.command.id, reply ? "accepted" : reply.error().message);
    if (reply) expect_stored(witness, request.command, *reply);
    if (!reply && is_a_bug(reply.error()))
      throw Violation{promise::no_failure, reply.error().message};
    const bool is_lost = lose_replies && dice_.one_in(6);
    if (is_lost) narrator_.note("fault: lost reply");
    if (is_lost || (!reply && may_pass(reply.error()))) unanswered_.push_back(std::move(request));
  }
}

void Clients::hang_up() {
  for (auto& [ticket, request] : std::exchange(in_flight_, {}))
    unanswered_.push_back(std::move(request));
}

}  // namespace grid::test
