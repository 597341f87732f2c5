#include "effects/forge/concerns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/forge/voices.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

// Further remarks wait for the next round.
constexpr std::size_t most_remarks = 50;
constexpr std::size_t most_checks = 20;
constexpr std::size_t most_logs = 5;
constexpr std::size_t most_passed_over = 10;
constexpr std::size_t longest_remark = 8000;
constexpr std::size_t longest_summary = 2000;

Result<> add_remarks(Examination& found, const Forge& forge, const Sight& sight,
                     const Background& background) {
  std::vector<std::string>& passed_over = found.request.passed_over;
  for (const Remark& remark : sight.remarks) {
    const std::string& name = remark.author.name;
    if (!asks_something(remark) || contains(background.heard, remark.key)) continue;
    if (!GRID_TRY(may_steer(forge, remark.author))) {
      if (passed_over.size() < most_passed_over && !name.empty() && !contains(passed_over, name))
        passed_over.push_back(name);
    } else if (found.raised.size() < most_remarks) {
      found.raised.push_back(
          {{ConcernKind::remark, remark.key, name, remark.file, remark.line, remark.thread},
           shorten(printable(remark.body), longest_remark)});
    }
  }
  return {};
}

bool has_check(const std::vector<Check>& checks, const std::string& name, CheckState state) {
  return std::any_of(checks.begin(), checks.end(), [&](const Check& check) {
    return check.name == name && check.state == state;
  });
}

Result<std::vector<Check>> checks_if_any(const Forge& forge, const std::string& commit) {
  return commit.empty() ? std::vector<Check>{} : forge.checks_on(commit);
}

std::string report_of(const Forge& forge, const Check& check, bool with_log) {
  const std::string summary =
      fmt::format("{}\n{}", check.name, shorten(printable(trim(check.summary)), longest_summary));
  if (!with_log || check.log.empty()) return summary;
  const Result<std::string> log = forge.end_of_log(check);
  return summary + "\n\n" + (log ? *log : "Its log could not be read: " + log.error().message);
}

Result<> add_checks(Examination& found, const Forge& forge, const Sight& sight,
                    const Background& background) {
  if (sight.request.checks != ChecksState::failed || background.lags) return {};
  // The base's newest commit may not have been checked yet.
  const std::vector<Check> at_tip = GRID_TRY(checks_if_any(forge, background.base_tip));
  const std::vector<Check> at_fork = GRID_TRY(checks_if_any(forge, background.fork_point));
  std::size_t taken = 0;
  for (const Check& check : sight.checks) {
    if (check.state != CheckState::failed) continue;
    const bool fails_on_base = has_check(at_tip, check.name, CheckState::failed) ||
                               (has_check(at_fork, check.name, CheckState::failed) &&
                                !has_check(at_tip, check.name, CheckState::passed));
    if (fails_on_base) {
      found.request.failing_on_base.push_back(check.name);
    } else if (++taken <= most_checks) {
      const std::string key = fmt::format("check {} {}", sight.request.head, check.name);
      found.raised.push_back(
          {{ConcernKind::check, key, check.name}, report_of(forge, check, taken <= most_logs)});
    }
  }
  std::sort(found.request.failing_on_base.begin(), found.request.failing_on_base.end());
  return {};
}

}  // namespace

Result<Examination> examine(const Forge& forge, const Sight& sight, const Background& background) {
  Examination found{sight.request};
  if (sight.request.state != PullRequestState::open) return found;
  found.request.changes_requested_by.clear();
  for (const Person& person : sight.objectors) {
    if (GRID_TRY(may_steer(forge, person)))
      found.request.changes_requested_by.push_back(person.name);
  }
  GRID_TRY(add_remarks(found, forge, sight, background));
  GRID_TRY(add_checks(found, forge, sight, background));
  return found;
}

}  // namespace grid::forge
