#include "effects/runners/remote/hosts/kinds.hpp"

#include <algorithm>

#include "effects/runners/remote/worker/layout.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

/// A lease is a file that holds the second at which it ends. Until the first, $2 seconds count.
constexpr const char* keep_leases = R"sh(trap 'exit 0' TERM
born=$(date +%s)
while now=$(date +%s); [ $((now - born)) -lt "$3" ]; do
  latest=0
  for lease in "$1"/*; do
    end=$((born + $2))
    [ ! -e "$lease" ] || read -r end <"$lease"
    [ "$end" -le "$latest" ] || latest=$end
  done
  [ "$now" -le "$latest" ] || exit 0
  sleep 2 &
  wait
done)sh";

Words usual_command(RunnerKind kind, const Environment& tools) {
  if (kind == RunnerKind::kubernetes) return {"kubectl"};
  const std::string path = value_of(tools, "PATH");
  return {find_program("docker", path) && !find_program("podman", path) ? "docker" : "podman"};
}

}  // namespace

std::unique_ptr<Host> host_of(const WorkerSpec& worker, const Environment& tools) {
  const RunnerSettings& runner = worker.runner;
  Program tool{.argv = runner.command.empty() ? usual_command(runner.kind, tools) : runner.command,
               .folder = "/",
               .environment = tools,
               .deadline = std::chrono::seconds(30)};
  return runner.kind == RunnerKind::kubernetes ? kubernetes_host(worker, std::move(tool))
                                               : container_host(worker, std::move(tool));
}

Words lease_keeper() {
  return {"sh",
          "-c",
          keep_leases,
          "grid-worker",
          layout::leases,
          "120",
          std::to_string(longest_life.count())};
}

Words volumes_of(const WorkerSpec& worker) {
  Words volumes{layout::leases, layout::own};
  volumes.insert(volumes.end(), worker.volumes.begin(), worker.volumes.end());
  return volumes;
}

Program with_arguments(Program program, const Words& arguments) {
  program.argv.insert(program.argv.end(), arguments.begin(), arguments.end());
  return program;
}

std::string complaint_in(const Finished& finished) {
  constexpr std::size_t quoted_bytes = 260;
  if (finished.timed_out) return "it did not answer in time";
  const std::string said = one_line(valid_utf8(tail_of(trim(finished.err), quoted_bytes)));
  return said.empty() ? "exit " + std::to_string(finished.status) : said;
}

bool says_any_of(const Finished& finished, std::initializer_list<std::string_view> phrases) {
  const std::string said = lower_ascii(finished.err);
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](std::string_view phrase) { return said.find(phrase) != said.npos; });
}

bool is_out_of_reach(const Finished& finished) {
  return finished.timed_out ||
         says_any_of(finished,
                     {"cannot connect", "unable to connect", "error during connect",
                      "connection to the server", "connection refused", "connection reset",
                      "connection lost", "timeout", "timed out", "unexpected eof",
                      "no route to host", "network is unreachable", "(serviceunavailable)",
                      "(toomanyrequests)", "(internalerror)", "currently unable"});
}

}  // namespace grid::remote
