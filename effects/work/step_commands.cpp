// The project's own commands: set-up, tests, the checks of tasks and the deployment.

#include <fmt/core.h>

#include <algorithm>

#include "effects/settings/detect.hpp"
#include "effects/work/confinement.hpp"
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

Duration deadline_for(const Settings& settings, Purpose purpose) {
  if (purpose == Purpose::deploy) return settings.deploy_timeout;
  return purpose == Purpose::setup ? settings.setup_timeout : settings.test_timeout;
}

/// One that went down with the machine says nothing about the work.
bool has_a_result(const JobExit& exit) {
  return exit.how == JobExit::How::exited || exit.how == JobExit::How::timed_out;
}

Result<JobSpec> spec_for(const Bench& bench, const fs::path& folder, Purpose purpose,
                         const std::string& command) {
  const Settings& settings = bench.settings();
  JobSpec spec{.program = {.argv = {"/bin/sh", "-c", command},
                           .folder = folder,
                           .environment = bench.environment(),
                           .deadline = deadline_for(settings, purpose)},
               .merge_output = true};
  spec.program.environment["CI"] = "true";
  if (purpose == Purpose::deploy) {
    spec.turn = bench.site().home.daemon() / fmt::format("deploy-{}.lock", bench.card().project);
  } else if (purpose != Purpose::setup && !settings.parallel_tests) {
    spec.turn = bench.site().home.daemon() / fmt::format("tests-{}.lock", bench.card().project);
  }
  // A deployment is there to reach outside, and runs only what has been delivered.
  if (purpose != Purpose::deploy) spec.program = GRID_TRY(confine_code(bench, spec.program));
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

Result<JobSpec> Step::job_spec(const Place& place, Purpose purpose,
                               const std::string& command) const {
  return spec_for(bench_, place.folder, purpose, command);
}

Job Step::job_for(const Place& place, const std::string& name, int start) const {
  return {bench_.folder() / fmt::format("{}-{}-{}", place.name, name, start), bench_.token()};
}

Step::Ran Step::record(const Place& place, Purpose purpose, const std::string& command,
                       const Job& job, const JobExit& exit) {
  const std::string output = job.output(Channel::out);
  const bool timed_out = exit.how == JobExit::How::timed_out;
  outcome_.commands.push_back({.purpose = purpose,
                               .command = blobs_.quote("", command),
                               .commit = place.commit,
                               .status = exit.status,
                               .timed_out = timed_out,
                               .took = exit.took,
                               .output = blobs_.add(output)});
  const Duration deadline = deadline_for(bench_.settings(), purpose);
  return {.passed = exit.status == 0 && !timed_out,
          .ending = timed_out ? "no end within " + format_duration(deadline)
                              : fmt::format("exit {}", exit.status),
          .tail = fmt::format("$ {}\n{}", command, tail_of(output, tail_bytes))};
}

Result<Step::Ran> Step::run_command(const Place& place, const std::string& name, Purpose purpose,
                                    const std::string& command) {
  const JobSpec spec = GRID_TRY(spec_for(bench_, place.folder, purpose, command));
  GRID_TRY(make_folder(bench_.folder()));
  for (int start = 1; start <= most_starts; ++start) {
    const Job job = job_for(place, name, start);
    const JobExit exit = GRID_TRY(see_through(job, spec, stop_));
    if (has_a_result(exit)) return record(place, purpose, command, job, exit);
  }
  return failed("command_lost", fmt::format("`{}` was lost {} times", command, most_starts));
}

Result<> Step::recall_commands(const Place& place) {
  const Settings& settings = bench_.settings();
  for (const std::string name : {"setup", "tests", "tests-again"}) {
    const bool is_setup = name == "setup";
    const std::string command =
        GRID_TRY(bench_.command(is_setup ? settings.setup_command : settings.test_command));
    for (int start = 1; start <= most_starts; ++start) {
      const Job job = job_for(place, name, start);
      if (!job.was_started()) break;
      const JobExit exit = job.wait();
      if (has_a_result(exit))
        record(place, is_setup ? Purpose::setup : Purpose::tests, command, job, exit);
    }
  }
  return {};
}

Result<> Step::set_up(const Place& place) {
  const std::string command = GRID_TRY(bench_.command(bench_.settings().setup_command));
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
  const std::string command = GRID_TRY(bench_.command(bench_.settings().test_command));
  if (command.empty() || bench_.settings().skips_verification) return Tested{};
  const Ran first = GRID_TRY(run_command(place, "tests", Purpose::tests, command));
  if (first.passed) return Tested{TestResult::passed, first};
  const Ran second = GRID_TRY(run_command(place, "tests-again", Purpose::tests, command));
  return Tested{second.passed ? TestResult::flaky : TestResult::failed, second};
}

/// One job, whatever becomes of it: nobody can tell whether a second would do harm.
Result<> Step::run_deployment(const Place& place) {
  const std::string command = GRID_TRY(bench_.command(bench_.settings().deploy_command));
  const Job job = job_for(place, "deploy", 1);
  if (job.was_started()) {
    GRID_TRY(recall_commands(place));
  } else {
    GRID_TRY(bench_.writing(
        [&] { return git::open_scratch(bench_.repo(), place.folder, place.commit); }));
    GRID_TRY(set_up(place));
    GRID_TRY(make_folder(bench_.folder()));
  }
  const Result<JobExit> exit =
      see_through(job, GRID_TRY(spec_for(bench_, place.folder, Purpose::deploy, command)), stop_);
  if (!exit && (exit.error().code != "cancelled" || !job.was_started()))
    return Failure(exit.error());

  const JobExit cut_short{.how = JobExit::How::stopped, .status = -1};
  const bool has_ended = exit && has_a_result(*exit);
  const Ran ran = record(place, Purpose::deploy, command, job, has_ended ? *exit : cut_short);
  if (ran.passed) {
    outcome_.deployed = place.commit;
    return {};
  }
  const std::string what = has_ended ? fmt::format("failed ({})", ran.ending)
                                     : "was cut short, and nobody knows how it ended";
  const std::string words =
      fmt::format("The deployment of {} {}. Retry to run it again, or approve if it is deployed:",
                  short_commit(place.commit), what);
  report(exit ? Obstacle::fault : Obstacle::cancelled, blobs_.quote(words, ran.tail));
  return {};
}

Result<> Step::deploy() {
  const Place place{"landed", bench_.scratch("deploy"), intent().commit};
  Result<> ran = run_deployment(place);
  close_scratch(place.folder);
  return ran;
}

}  // namespace grid
