// The plan's own checks, and the project's linters and type checkers.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "events/support/text.hpp"
#include "rules/proof/parts.hpp"

namespace grid::rules {
namespace {

bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

bool has_passed(const TrialResult& result) {
  return result.ending == TrialEnding::exited && result.status == 0;
}

/// Line numbers, counts and times differ where the complaint is the same.
std::string gist_of(std::string_view line) {
  std::string gist(line);
  std::erase_if(gist, is_digit);
  return one_line(gist);
}

/// As in "cart.py:3", "3:14" and "cart.ts(3,14)".
bool has_a_position(std::string_view line) {
  // Counts in a summary, such as "(3 errors)", follow a space.
  for (std::size_t at = 1; at + 1 < line.size(); ++at) {
    const bool is_mark = line[at] == ':' || line[at] == '(';
    if (is_mark && line[at - 1] != ' ' && is_digit(line[at + 1])) return true;
  }
  return false;
}

/// What a command says of the commit and did not say of the base, where it fails on both.
std::vector<std::string> new_complaints(const Survey& survey, const TrialResult& head,
                                        const TrialResult& base) {
  std::multiset<std::string> known;
  for (const std::string_view line : lines_of(base.output)) known.insert(gist_of(line));
  std::vector<std::string> complaints;
  for (const std::string_view line : lines_of(head.output)) {
    if (!known.extract(gist_of(line)).empty()) continue;
    const auto is_named = [&](const std::string& path) {
      return line.find(path) != std::string_view::npos;
    };
    const std::vector<std::string>& paths = survey.changed_paths;
    if (has_a_position(line) || std::any_of(paths.begin(), paths.end(), is_named))
      complaints.emplace_back(line);
  }
  return complaints;
}

Observation newly_failing(const TrialResult& head, std::string quote) {
  return {.kind = FindingKind::check_failed,
          .reason = fmt::format("a check command finds fault with the work ({}):", ending_of(head)),
          .quote = std::move(quote)};
}

Pending<> run_check_command(Examination& exam, const std::string& command) {
  constexpr std::size_t quoted_bytes = 6000;
  constexpr std::size_t quoted_lines = 40;
  const Inquiry& inquiry = exam.inquiry;
  const Outcome head = GRID_NEED(exam.trials.outcome_of({Purpose::check, command, inquiry.commit}));
  if (has_passed(*head)) {
    ++exam.found.proof.checks_passed;
    return {};
  }
  const Outcome base =
      GRID_NEED(exam.trials.outcome_of({Purpose::base_check, command, inquiry.base}));
  const std::string heading = fmt::format("$ {}\n", command);
  if (has_passed(*base) || base->ending != head->ending) {
    const std::string tail = tail_of(head->output, quoted_bytes);
    exam.found.gaps.push_back(
        newly_failing(*head, tail.starts_with(heading) ? tail : heading + tail));
  } else if (auto found = new_complaints(inquiry.survey, *head, *base); !found.empty()) {
    exam.found.gaps.push_back(newly_failing(*head, heading + list_some(found, "\n", quoted_lines)));
  } else {
    ++exam.found.proof.checks_failing_on_base;
  }
  return {};
}

}  // namespace

Pending<> run_task_commands(Examination& exam) {
  const Inquiry& inquiry = exam.inquiry;
  for (std::size_t number = 1; number <= inquiry.task_commands.size(); ++number) {
    const std::string& command = inquiry.task_commands[number - 1];
    if (command.empty() || command == inquiry.test_command) continue;
    const Outcome result =
        GRID_NEED(exam.trials.outcome_of({Purpose::task, command, inquiry.commit}));
    if (has_passed(*result)) continue;
    exam.found.gaps.push_back(
        {.kind = FindingKind::task_failed,
         .reason = fmt::format("the check of task {} fails ({}):", number, ending_of(*result)),
         .quote = result->output});
  }
  return {};
}

Pending<> run_check_commands(Examination& exam) {
  const std::vector<std::string>& commands = exam.inquiry.check_commands;
  exam.found.proof.checks = static_cast<std::uint32_t>(commands.size());
  if (commands.empty()) exam.omit(Omission::no_check_commands);
  for (const std::string& command : commands) GRID_NEED(run_check_command(exam, command));
  return {};
}

}  // namespace grid::rules
