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

std::vector<Verb> usual_verbs(const Card& waiting) {
  using enum Verb;
  const CheckpointOpened& checkpoint = *waiting.checkpoint;
  const bool is_failure = checkpoint.kind == CheckpointKind::failure;
  const bool is_decision = checkpoint.kind == CheckpointKind::decision;
  switch (checkpoint.subject) {
    case Subject::directive:
    case Subject::plan:
      return {show, approve, request_changes, reject};
    case Subject::work:
      if (!require_fit_to_leave(waiting))
        return is_failure ? std::vector{diff, retry, recheck, reject}
                          : std::vector{diff, request_changes, reject};
      if (is_failure) return {diff, retry, recheck, approve, reject};
      return {diff, approve, request_changes, reject};
    case Subject::delivered:
    case Subject::deployment:
      return {retry, approve};
    case Subject::question:
      return is_decision ? std::vector{answer, reject} : std::vector{approve, answer, reject};
    case Subject::task:
      return {diff, is_decision ? answer : approve, request_changes, reject};
    case Subject::silence:
      return {watch, retry, stop};
    case Subject::step:
      return {tick, reject};
    case Subject::wave:
      return {diff, approve, request_changes, reject};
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

std::string command_for(const Card& card, const AnswerView& usual) {
  switch (usual.verb) {
    case Verb::approve:
      return way_to_approve(card);
    case Verb::show:
    case Verb::diff:
      return fmt::format("gridctl card {} {}", name_of(usual.verb), card.id);
    case Verb::request_changes:
      return fmt::format("gridctl request-changes {} -m NOTE", card.id);
    case Verb::answer:
      return fmt::format("gridctl answer {} TEXT", card.id);
    case Verb::tick:
      return fmt::format("gridctl card tick {} {}", card.id, card.checkpoint->task);
    case Verb::choose:
      return fmt::format("gridctl card choose {}", usual.attempt);
    default:
      return fmt::format("gridctl {} {}", name_of(usual.verb), card.id);
  }
}

}  // namespace

bool is_an_obstacle(Subject subject) {
  return contains(std::array{Subject::obstacle, Subject::silence, Subject::budget, Subject::runtime,
                             Subject::unlanded},
                  subject);
}

bool takes_changes(const Card& waiting) {
  const Subject subject = waiting.checkpoint->subject;
  // A plan for gaps has no planner to go back to: its subcards are rejected one by one.
  const bool is_past_its_plan = waiting.stage != Stage::prepare && waiting.progress.approved_plan;
  return subject != Subject::blocker && !(subject == Subject::plan && is_past_its_plan);
}

std::vector<AnswerView> usual_answers(const Card& waiting) {
  std::vector<AnswerView> answers;
  for (const Verb verb : usual_verbs(waiting)) {
    if (verb != Verb::request_changes || takes_changes(waiting)) answers.push_back({verb});
  }
  const auto& chosen = waiting.progress.contest.chosen;
  if (waiting.checkpoint->subject != Subject::work || !chosen) return answers;
  for (const CardId other : chosen->passed) {
    if (other != chosen->attempt)
      answers.insert(answers.end() - 1, AnswerView{.verb = Verb::choose, .attempt = other});
  }
  return answers;
}

std::vector<std::string> answering_commands(const Card& waiting) {
  std::vector<std::string> commands;
  for (const AnswerView& usual : usual_answers(waiting))
    commands.push_back(command_for(waiting, usual));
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
