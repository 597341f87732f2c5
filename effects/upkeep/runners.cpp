// Whether a runner can start a worker that has what a card needs.

#include <fmt/core.h>

#include <future>

#include "effects/context/remote/orders.hpp"
#include "effects/context/remote/workers.hpp"
#include "effects/runners/remote/hosts/host.hpp"
#include "effects/upkeep/checkup.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr Duration patience_for_a_worker = std::chrono::seconds(45);
constexpr const char* look_around = R"sh(git --version >/dev/null 2>&1 || { echo git; exit 1; }
[ -z "$1" ] || command -v "$1" >/dev/null || { echo "$1"; exit 1; })sh";

/// The program of the project's account, where the project uses that runner. Else empty.
std::string agent_needed_on(const EffectContext& project, const std::string& runner) {
  const auto account = project.workspace().settings.account(project.settings().account);
  if (!account || project.settings().runner != runner) return {};
  return account->command.empty() ? std::string(name_of(account->account.kind))
                                  : account->command.front();
}

Result<> await_verdict(const Job& job, const std::string& image) {
  auto exit = std::async(std::launch::async, [&] { return job.wait(); });
  if (exit.wait_for(patience_for_a_worker) == std::future_status::timeout) {
    const std::string hindrance = job.hindrance();
    job.stop();
    return failed("no_runner",
                  fmt::format("after {} it is still {}", format_duration(patience_for_a_worker),
                              hindrance.empty() ? "starting" : hindrance),
                  "mend that, or try again if it only needs more time");
  }
  const JobExit ended = exit.get();
  if (ended.how != JobExit::How::exited) return failed("no_runner", ended.problem);
  if (ended.status == 0) return {};
  return failed("no_runner",
                fmt::format("the image {} has no `{}`", image,
                            shorten(one_line(valid_utf8(job.output(Channel::out))), 100)),
                "add it to the image");
}

Result<std::string> try_runner(const EffectContext& project, const std::string& name) {
  const RunnerSettings runner = GRID_TRY(runner_named(project, name));
  if (project.settings().runner == name) GRID_TRY(require_account_for_a_runner(project.settings()));
  const WorkerSpec worker = GRID_TRY(worker_of(project, runner, "doctor-" + hex(random_bytes(3))));
  const std::string agent = agent_needed_on(project, name);
  const Program program{{"/bin/sh", "-c", look_around, "sh", agent},
                        project.folder(),
                        for_a_worker(project, worker, {}, {})};
  const Trip trip{worker, GRID_TRY(leg_for(project, worker, RemoteKind::plain, program, {}))};
  const JobHandle job = project.workspace().job_at(project.folder(), project.token());
  GRID_TRY(job->start(spec_of(project, trip, {})));
  const Result<> verdict = await_verdict(*job, runner.image);
  remote::host_of(worker, tools_environment(project.workspace(), project.repo().root))->remove();
  remove_tree(project.folder());
  GRID_TRY(verdict);
  return fmt::format("a worker of {} starts, and has git{}", runner.image,
                     agent.empty() ? "" : " and " + agent);
}

}  // namespace

Diagnosis examine_runner(const EffectContext& project, const std::string& name) {
  const Result<std::string> tried = try_runner(project, name);
  if (tried) return {"runner " + name, Health::ok, *tried};
  return diagnosis_of("runner " + name, tried.error(),
                      fmt::format("`gridctl config list` shows runners.{}", name));
}

}  // namespace grid
