#include "rules/policy/messages.hpp"

#include <algorithm>

namespace grid::rules {
namespace {

/// Claude shows its model only the start of a hook's text above 10,000 characters.
constexpr std::uint64_t most_bytes_at_once = 8000;

std::vector<Note> unheard_messages(const Progress& progress) {
  const auto count = std::min<std::ptrdiff_t>(progress.messages_left - progress.messages_heard,
                                              std::ssize(progress.messages));
  return {progress.messages.end() - count, progress.messages.end()};
}

bool takes_messages(const Card& card) {
  if (!card.run || card.stopping) return false;
  const Role role = card.run->intent.role;
  // In Doing they are for the executor, which gets another turn if they stay unheard.
  const bool judges_excuses = role == Role::verifier && card.stage == Stage::doing;
  if (role == Role::summarizer || role == Role::ux_auditor || judges_excuses) return false;
  std::uint64_t bytes = 0;
  for (const Note& message : unheard_messages(card.progress))
    bytes += message.quote.value_or(Blob{}).size;
  return bytes <= most_bytes_at_once;
}

}  // namespace

std::vector<Note> messages_to_hear(const Card& card) {
  return takes_messages(card) ? unheard_messages(card.progress) : std::vector<Note>{};
}

bool listens(const Workspace& workspace, const Card& card) {
  if (!takes_messages(card)) return false;
  const Account* account = workspace.account(card.run->intent.account);
  return account != nullptr && account->kind == AccountKind::claude;
}

FeedbackGiven hear_message(Role role) {
  return {.role = role,
          .kind = FeedbackKind::hint,
          .message = {"A person has left a message since your last turn began."}};
}

}  // namespace grid::rules
