#include "effects/steps/commands.hpp"

#include <fmt/core.h>

#include "effects/context/confinement.hpp"
#include "effects/context/remote/trips.hpp"
#include "effects/context/remote/workers.hpp"
#include "effects/git/screen/tokens.hpp"
#include "effects/platform/machine.hpp"
#include "effects/sandbox/sandbox.hpp"
#include "effects/testing/own_code.hpp"
#include "events/evidence.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::size_t tail_bytes = 6000;
constexpr int most_starts = 3;

Failure cancelled() {
  return failed("cancelled", "");
}

Duration deadline_for(const Settings& settings, const Invocation& call) {
  if (call.purpose == Purpose::deploy) return settings.deploy_timeout;
  if (call.purpose == Purpose::setup) return settings.setup_timeout;
  const bool is_shorter = call.deadline > Duration{} && call.deadline < settings.test_timeout;
  return is_shorter ? call.deadline : settings.test_timeout;
}

bool judges(Purpose purpose) {
  return purpose != Purpose::setup && purpose != Purpose::deploy && purpose != Purpose::dev_server;
}

RemoteKind remote_kind_of(Purpose purpose) {
  if (purpose == Purpose::dev_server) return RemoteKind::server;
  return purpose == Purpose::setup ? RemoteKind::set_up : RemoteKind::tests;
}

Result<Program> made_to_run_here(const EffectContext& context, Program program,
                                 const Invocation& call, const testing::Harness& harness) {
  if (call.purpose != Purpose::dev_server) {
    using enum testing::Installs;
    GRID_TRY(testing::keep_to_tree(program, harness.tree, context.checkouts_beside(harness.tree),
                                   call.purpose == Purpose::setup ? perhaps : if_it_says_so));
  }
  if (!judges(call.purpose)) return confine_code(context, std::move(program), {}, call.port);
  GRID_TRY(testing::equip(program, harness, call.only));
  return confine_code(context, std::move(program), harness.folder);
}

TestRuns test_runs_of(const EffectContext& context) {
  const Settings& settings = context.settings();
  const bool is_parallel =
      settings.parallel_tests || (!settings.serial_tests && keeps_cards_apart(context));
  return is_parallel ? TestRuns::side_by_side : TestRuns::one_at_a_time;
}

Turn turn_for_tests(const EffectContext& context, const std::optional<rules::Pace>& pace) {
  const fs::path locks = context.workspace().home.daemon();
  if (test_runs_of(context) == TestRuns::one_at_a_time)
    return {.file = locks / fmt::format("tests-{}.lock", context.card().project)};
  if (!shares_this_machine(context)) return {};
  const rules::MachineSize machine{os::usable_cores(), os::usable_memory()};
  return {.file = locks / "shares" / "tests",
          .capacity = rules::capacity_of(machine),
          .shares = rules::shares_for(pace, machine),
          .overdue = pace ? rules::overdue_at(*pace) : Duration{}};
}

}  // namespace

testing::Harness harness_for(const EffectContext& context, const Place& place, Purpose purpose,
                             const fs::path& reports) {
  // Other commands may run tests too, but the reports that the setting names are not theirs.
  testing::Harness harness{
      .tree = place.folder, .folder = reports, .is_remote = runs_elsewhere(context)};
  if (!contains(std::array{Purpose::task, Purpose::check, Purpose::base_check}, purpose))
    harness.junit_files = context.settings().test_reports;
  return harness;
}

CommandJob Commands::job_for(const Place& place, Purpose purpose, int start) const {
  const fs::path folder =
      context_.folder() / fmt::format("{}-{}-{}", place.name, name_of(purpose), start);
  return {context_.workspace().job_at(folder, context_.token()), folder.string() + "-reports"};
}

Result<JobSpec> Commands::spec_for(const Place& place, const Invocation& call,
                                   const fs::path& reports) const {
  const Settings& settings = context_.settings();
  GRID_TRY(context_.require_environment());
  JobSpec spec{.program = {.argv = {"/bin/sh", "-c", call.command},
                           .folder = place.folder,
                           .environment = context_.environment(),
                           .deadline = deadline_for(settings, call)},
               .merge_output = true};
  spec.program.environment["CI"] = "true";
  // A deployment is there to reach outside, and runs only what has been delivered.
  if (call.purpose == Purpose::deploy) {
    const fs::path locks = context_.workspace().home.daemon();
    spec.turn.file = locks / fmt::format("deploy-{}.lock", context_.card().project);
    return spec;
  }
  if (call.purpose == Purpose::dev_server) {
    spec.program.deadline = 2 * settings.runs.max;  // Should no daemon come back to stop it.
    spec.program.environment["PORT"] = std::to_string(call.port);
    spec.program.environment["HOST"] = "127.0.0.1";
  }
  const testing::Harness harness = harness_for(context_, place, call.purpose, reports);
  if (judges(call.purpose)) {
    remove_tree(reports);
    GRID_TRY(make_folder(reports));
  }
  if (runs_elsewhere(context_)) {
    spec = GRID_TRY(commands_trip(context_, spec.program,
                                  {remote_kind_of(call.purpose), harness, call.only, call.port}));
  } else {
    spec.program = GRID_TRY(made_to_run_here(context_, spec.program, call, harness));
  }
  if (judges(call.purpose)) spec.turn = turn_for_tests(context_, call.pace);
  return spec;
}

Result<JobExit> Commands::see_through(const Job& job, const JobSpec& spec) const {
  if (stop_.stop_requested() && !job.was_started()) return cancelled();
  GRID_TRY(job.start(spec));
  const std::stop_callback stopper(stop_, [&] { job.stop(); });
  const Waits::Noted waiting =
      context_.note_wait(wait_for_turn(context_.card(), test_runs_of(context_), job));
  const Waits::Noted held_up = context_.note_wait(wait_for_runner(job));
  const JobExit exit = job.wait();
  if (stop_.stop_requested() && exit.how == JobExit::How::stopped) return cancelled();
  if (exit.how == JobExit::How::not_started) return failed("not_started", exit.problem);
  if (exit.status != 0) GRID_TRY(sandbox::require_start(job.output(Channel::out)));
  return exit;
}

Ran Commands::record(const Place& place, const Invocation& call, const Job& job,
                     const JobExit& exit) {
  const Duration deadline = deadline_for(context_.settings(), call);
  Ran ran{.status = exit.status,
          .timed_out = exit.how == JobExit::How::timed_out,
          .cpu = exit.cpu,
          .memory = exit.memory,
          .output = without_colours(job.output(Channel::out))};
  ran.took = ran.timed_out ? deadline : exit.took;
  ran.ending = ran.timed_out ? "no end within " + format_duration(deadline)
                             : fmt::format("exit {}", exit.status);
  const std::string said = git::without_tokens(ran.output);
  ran.tail = fmt::format("$ {}\n{}", call.command, tail_of(said, tail_bytes));
  if (!ran.passed() && !is_meant_to_fail(call.purpose))
    complaints_ += tail_of(ran.output, limits::mib) + "\n";
  // One that loops may print without end, and nobody will read it.
  const std::string& kept = call.purpose == Purpose::mutant ? ran.tail : said;
  ran_.push_back({.purpose = call.purpose,
                  .command = blobs_.quote("", call.command),
                  .commit = place.commit,
                  .status = exit.status,
                  .timed_out = ran.timed_out,
                  .took = exit.took,
                  .output = blobs_.add(kept),
                  .tree = place.tree});
  return ran;
}

Result<Ran> Commands::run(const Place& place, const Invocation& call) {
  GRID_TRY(make_folder(context_.folder()));
  on_start(call.purpose);
  std::string why_lost;
  for (int start = 1; start <= most_starts; ++start) {
    const auto [job, reports] = job_for(place, call.purpose, start);
    // Making a spec clears reports away, which a job that is under way may have begun to write.
    const JobSpec spec = job->was_started() ? JobSpec{} : GRID_TRY(spec_for(place, call, reports));
    if (call.before_start && start == 1 && !job->was_started()) call.before_start();
    const JobExit exit = GRID_TRY(see_through(*job, spec));
    why_lost = exit.problem;
    if (!has_a_result(exit)) continue;
    Ran ran = record(place, call, *job, exit);
    ran.reports = reports;
    return ran;
  }
  return failed("command_lost", fmt::format("`{}` was lost {} times", call.command, most_starts),
                why_lost);
}

Result<> Commands::await_worker(const Place& place) {
  if (!runs_elsewhere(context_)) return {};
  const JobHandle job = context_.workspace().job_at(context_.folder() / "worker", context_.token());
  const Program nothing{{"/bin/sh", "-c", ":"}, place.folder, context_.environment()};
  const JobSpec spec =
      job->was_started() ? JobSpec{} : GRID_TRY(commands_trip(context_, nothing, {}));
  GRID_TRY(see_through(*job, spec));
  return {};
}

void Commands::recall(const Place& place, const Invocation& call) {
  for (int start = 1; start <= most_starts; ++start) {
    const JobHandle job = job_for(place, call.purpose, start).job;
    if (!job->was_started()) return;
    if (const JobExit exit = job->wait(); has_a_result(exit)) record(place, call, *job, exit);
  }
}

}  // namespace grid
