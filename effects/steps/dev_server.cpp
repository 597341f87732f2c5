// The project's dev server, from its start to its first answer, and its end.

#include <fmt/core.h>
#include <future>
#include <thread>
#include "effects/context/confinement.hpp"
#include "effects/process/loopback.hpp"
#include "effects/sandbox/sandbox.hpp"
#include "effects/steps/kinds.hpp"
#include "effects/steps/product.hpp"
#include "events/support/text.hpp"
#include "rules/stages/inspection.hpp"

namespace grid {
namespace {

using namespace std::chrono_literals;

void end_server(const Job& job) {
  if (!job.was_started()) return;
  job.stop();
  job.wait();
}

Result<> await_server(StepContext& step, const Place& place, const std::string& command,
                      const std::string& url) {
  const JobHandle job = server_job(step.workspace(), step.card().id, url);
  const Duration patience = step.settings().dev_server_timeout;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  // The waiter stays for as long as the server does, and so has a thread that nobody joins.
  std::packaged_task<JobExit()> waiter([job] { return job->wait(); });
  std::future<JobExit> exit = waiter.get_future();
  std::thread(std::move(waiter)).detach();

  bool has_ended = false;
  while (!has_ended && !step.stop.stop_requested() && std::chrono::steady_clock::now() < deadline) {
    if (server_answers(url, 1s)) {
      step.facts.server_url = url;
      return {};
    }
    has_ended = exit.wait_for(100ms) == std::future_status::ready;
  }
  job->stop();
  const Ran ran = step.commands.record(place, {Purpose::dev_server, command}, *job, exit.get());
  if (step.stop.stop_requested()) return failed("cancelled", "");
  GRID_TRY(sandbox::require_start(ran.output));
  const std::string words =
      has_ended ? fmt::format("The dev server ended before it answered ({}):", ran.ending)
                : fmt::format("The dev server did not answer on $PORT within {}:",
                              format_duration(patience));
  step.report(Obstacle::server_failed, step.blobs.quote(words, ran.tail));
  return {};
}

}  // namespace

Result<> start_server(StepContext& step) {
  const rules::Card& card = step.card();
  const Place place{"work", card.tree->place.path, card.tree->tip};
  const std::string command = GRID_TRY(step.command(step.settings().dev_server));
  if (card.errand == Errand::refine && !has_user_interface(step.repo(), place.commit)) {
    step.report(Obstacle::no_ui, {"the project has no user interface"});
    return {};
  }
  if (command.empty()) {
    step.report(Obstacle::server_failed, {rules::no_dev_server});
    return {};
  }
  // The work may have brought dependencies, which so far only the checks have installed.
  const Result<> set_up = step.worktree().is_users() ? Result<>{} : step.commands.set_up(place);
  if (!set_up && set_up.error().code == "setup_failed") {
    step.report(Obstacle::server_failed,
                step.blobs.quote("Set-up failed:", set_up.error().message));
    return {};
  }
  GRID_TRY(set_up);
  const std::string url = GRID_TRY(step.once("url", [&]() -> Result<std::string> {
    GRID_TRY(stop_server(step));  // One that has only stopped answering.
    return url_of(GRID_TRY(free_port()));
  }));
  const JobSpec spec = GRID_TRY(step.commands.spec_for(
      place, {.purpose = Purpose::dev_server, .command = command, .port = port_of(url)}));
  const fs::path folder = step.workspace().server_folder(card.id);
  GRID_TRY(replace_file(fs::path(folder) += "-url", url, Durability::synced));
  GRID_TRY(server_job(step.workspace(), card.id, url)->start(spec));
  return await_server(step, place, command, url);
}

Result<> stop_server(StepContext& step) {
  const fs::path folder = step.workspace().server_folder(step.card().id);
  const fs::path address = fs::path(folder) += "-url";
  if (const auto url = read_file(address))
    end_server(*server_job(step.workspace(), step.card().id, *url));
  remove_tree(folder);
  remove_file(address);
  // The folders of those who looked at it. Their screenshots are in the log by now.
  for (const CardId id : step.card().family()) {
    const rules::Card& member = *step.world().card(id);
    if (member.run) continue;
    remove_tree(step.workspace().looking_folder(id));
    if (member.is_inspector()) remove_homes(step.workspace(), id);
  }
  return {};
}

}  // namespace grid
