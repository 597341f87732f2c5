#include "rules/policy/checkpoints.hpp"

#include <fmt/core.h>
#include <array>

#include "rules/capture/words.hpp"
#include "rules/policy/unwanted.hpp"

namespace grid::rules {
namespace {

bool is_assent(std::string_view text) {
  const std::vector<std::string> words = words_of(text);
  return words.size() == 1 && (words[0] == "approved" || words[0] == "done" || words[0] == "yes");
}

/// Work is not approved while a finding is on `fix`.
std::string way_to_approve(const Card& card) {
  std::string command = fmt::format("gridctl approve {}", card.id);
  if (card.checkpoint->kind != CheckpointKind::review || !card.progress.review) return command;
  const std::vector<ReviewFinding>& findings = card.progress.review->findings;
  for (std::size_t number = 1; number <= findings.size(); ++number) {
    if (findings[number - 1].choice == Choice::fix)
      command += fmt::format(" --finding {}=drop", number);
  }
  return command;
}

std::vector<std::string> usual_answers(const Card& waiting) {
  const CardId card = waiting.id;
  const CheckpointOpened& checkpoint = *waiting.checkpoint;
  const std::string approve = way_to_approve(waiting);
  const std::string changes = fmt::format("gridctl request-changes {} -m NOTE", card);
  const std::string answer = fmt::format("gridctl answer {} TEXT", card);
  const std::string retry = fmt::format("gridctl retry {}", card);
  const std::string reject = fmt::format("gridctl reject {}", card);
  const std::string diff = fmt::format("gridctl card diff {}", card);
  const std::string recheck = fmt::format("gridctl recheck {}", card);
  const bool is_failure = checkpoint.kind == CheckpointKind::failure;
  const bool is_decision = checkpoint.kind == CheckpointKind::decision;
  switch (checkpoint.subject) {
    case Subject::directive:
    case Subject::plan:
      return {fmt::format("gridctl card show {}", card), approve, changes, reject};
    case Subject::work:
      if (!require_fit_to_leave(waiting))
        return is_failure ? std::vector{diff, retry, recheck, reject}
                          : std::vector{diff, changes, reject};
      if (is_failure) return {diff, retry, recheck, approve, reject};
      return {diff, approve, changes, reject};
    case Subject::delivered:
    case Subject::deployment:
      return {retry, approve};
    case Subject::question:
      return is_decision ? std::vector{answer, reject} : std::vector{approve, answer, reject};
    case Subject::task:
      return {diff, is_decision ? answer : approve, changes, reject};
    case Subject::silence:
      return {fmt::format("gridctl watch {}", card), retry, fmt::format("gridctl stop {}", card)};
    case Subject::step:
      return {fmt::format("gridctl card tick {} {}", card, checkpoint.task), reject};
    case Subject::wave:
      return {diff, approve, changes, reject};
    case Subject::route:
      return {approve, retry, reject};
    case Subject::commands:
      return {retry, approve, reject};
    case Subject::blocker:
    case Subject::spending:
    case Subject::unpriced:
      return {approve, reject};
    case Subject::budget:
    case Subject::runtime:
    case Subject::unlanded:
    case Subject::obstacle:
      break;
  }
  return {retry, reject};
}

}  // namespace

bool is_an_obstacle(Subject subject) {
  return contains(std::array{Subject::obstacle, Subject::silence, Subject::budget, Subject::runtime,
                             Subject::unlanded},
                  subject);
}

std::vector<std::string> answering_commands(const Card& waiting) {
  std::vector<std::string> commands = usual_answers(waiting);
  const auto& chosen = waiting.progress.contest.chosen;
  if (waiting.checkpoint->subject != Subject::work || !chosen) return commands;
  for (const CardId other : chosen->passed) {
    if (other != chosen->attempt)
      commands.insert(commands.end() - 1, fmt::format("gridctl card choose {}", other));
  }
  return commands;
}

Response response_to(const CheckpointOpened& checkpoint, std::string_view text) {
  const bool agrees = is_assent(text);
  if (checkpoint.kind == CheckpointKind::decision) return Response::answer;
  if (is_an_obstacle(checkpoint.subject) || checkpoint.subject == Subject::commands)
    return agrees ? Response::retry : Response::retry_with_hint;
  switch (checkpoint.subject) {
    case Subject::question:
    case Subject::spending:  // These two refuse an answer: "ok, go on" must not send work back.
    case Subject::unpriced:
      return agrees ? Response::approve : Response::answer;
    case Subject::deployment:
    case Subject::route:
      return agrees ? Response::approve : Response::retry_with_hint;
    default:
      return agrees ? Response::approve : Response::request_changes;
  }
}

CheckpointOpened numbered(const Card& card, CheckpointOpened checkpoint) {
  checkpoint.checkpoint = card.checkpoints + 1;
  return checkpoint;
}

}  // namespace grid::rules
