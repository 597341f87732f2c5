// The project's own commands: set-up, tests and the checks of tasks.

#include <fmt/core.h>

#include <algorithm>

#include "effects/settings/detect.hpp"
#include "effects/work/step.hpp"
#include "events/digest.hpp"
#include "events/text.hpp"

namespace grid {
namespace {

constexpr std::size_t tail_bytes = 6000;
constexpr int most_starts = 3;
constexpr char separator = '\0';

Failure cancelled() {
  return failed("cancelled", "");
}

JobSpec spec_for(const Bench& bench, const fs::path& folder, Purpose purpose,
                 const std::string& command) {
  const Settings& settings = bench.settings();
  const bool is_setup = purpose == Purpose::setup;
  JobSpec spec{.program = {.argv = {"/bin/sh", "-c", command},
                           .folder = folder,
                           .environment = bench.environment(),
                           .deadline = is_setup ? settings.setup_timeout : settings.test_timeout},
               .merge_output = true};
  spec.program.environment["CI"] = "true";
  if (!is_setup && !settings.parallel_tests) {
    spec.turn = bench.site().home.daemon() / fmt::format("tests-{}.lock", bench.card().project);
  }
  return spec;
}

Result<JobExit> see_through(const Job& job, const JobSpec& spec, const std::stop_token& stop) {
  if (stop.stop_requested() && !job.was_started()) return cancelled();
  GRID_TRY(job.start(spec));
  const std::stop_callback stopper(stop, [&] { job.stop(); });
  const JobExit exit = job.wait();
  if (stop.stop_requested() && exit.how == JobExit::How::stopped) return cancelled();
  if (exit.how == JobExit::How::not_started) return failed("not_started", exit.problem);
  return exit;
}

}  // namespace

Result<Step::Ran> Step::run_command(const Place& place, const std::string& name, Purpose purpose,
                                    const std::string& command) {
  const JobSpec spec = spec_for(bench_, place.folder, purpose, command);
  GRID_TRY(make_folder(bench_.folder()));
  for (int start = 1; start <= most_starts; ++start) {
    const Job job(bench_.folder() / fmt::format("{}-{}-{}", place.name, name, start),
                  bench_.token());
    const JobExit exit = GRID_TRY(see_through(job, spec, stop_));
    // One that went down with the machine says nothing about the work.
    if (exit.how == JobExit::How::lost || exit.how == JobExit::How::stopped) continue;

    const std::string output = job.output(Channel::out);
    const bool timed_out = exit.how == JobExit::How::timed_out;
    outcome_.commands.push_back({.purpose = purpose,
                                 .command = blobs_.quote("", command),
                                 .commit = place.commit,
                                 .status = exit.status,
                                 .timed_out = timed_out,
                                 .took = exit.took,
                                 .output = blobs_.add(output)});
    return Ran{.passed = exit.status == 0 && !timed_out,
               .ending = timed_out ? "no end within " + format_duration(spec.program.deadline)
                                   : fmt::format("exit {}", exit.status),
               .tail = fmt::format("$ {}\n{}", command, tail_of(output, tail_bytes))};
  }
  return failed("command_lost", fmt::format("`{}` was lost {} times", command, most_starts));
}

Result<> Step::set_up(const Place& place) {
  const std::string& command = bench_.settings().setup_command;
  if (command.empty()) return {};
  const git::Repo& repo = bench_.repo();
  const fs::path stamp = GRID_TRY(git::notes_folder(repo, place.folder)) / "set-up";
  const auto inputs = [&] { return hex(sha256({command, dependency_digest(place.folder)})); };
  const std::string is_due =
      GRID_TRY(bench_.once(place.name + "-is-due", [&]() -> Result<std::string> {
        return read_file(stamp).value_or("") == inputs() ? "no" : "yes";
      }));
  if (is_due == "no") return {};

  const std::string before =
      GRID_TRY(bench_.once(place.name + "-untracked", [&]() -> Result<std::string> {
        return join(GRID_TRY(git::untracked(repo, place.folder)), {&separator, 1});
      }));
  const Ran ran = GRID_TRY(run_command(place, "setup", Purpose::setup, command));

  // What it installs is no part of the card's work, whether the project ignores it or not.
  std::vector<std::string> installed = GRID_TRY(git::untracked(repo, place.folder));
  const auto earlier = split(before, separator);
  std::erase_if(installed, [&](const std::string& path) { return contains(earlier, path); });
  GRID_TRY(git::keep_out(repo, place.folder, installed));
  if (!ran.passed) {
    return failed("setup_failed", fmt::format("{}\n({})", trim(ran.tail), ran.ending),
                  "mend it, or change it with `gridctl config set setup_command CMD`, then retry");
  }
  return replace_file(stamp, inputs());
}

Result<Step::Tested> Step::run_tests(const Place& place) {
  const std::string& command = bench_.settings().test_command;
  if (command.empty()) return Tested{};
  const Ran first = GRID_TRY(run_command(place, "tests", Purpose::tests, command));
  if (first.passed) return Tested{TestResult::passed, first};
  const Ran second = GRID_TRY(run_command(place, "tests-again", Purpose::tests, command));
  return Tested{second.passed ? TestResult::flaky : TestResult::failed, second};
}

}  // namespace grid
