// Podman and Docker. Each part of a worker is a container, made when it is first needed.

#include "effects/runners/remote/hosts/kinds.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

class ContainerHost final : public Host {
 public:
  ContainerHost(WorkerSpec worker, Program tool)
      : worker_(std::move(worker)), tool_(std::move(tool)), name_(container_for(worker_.part)) {}

  Result<Standing> look() override {
    const Finished asked =
        GRID_TRY(call({"container", "inspect", "--format", "{{.State.Status}}", name_}));
    if (asked.ok() && trim(asked.out) == "running") return Standing{Standing::Is::ready};
    if (asked.ok()) return Standing{Standing::Is::ended, "its container has ended"};
    if (is_out_of_reach(asked)) return Standing{Standing::Is::out_of_reach, complaint_in(asked)};
    if (says_any_of(asked, {"no such container", "no such object"}))
      return Standing{Standing::Is::absent, "its container is gone"};
    return failed("runner_refused", complaint_in(asked), "check the runner's command");
  }

  Result<Standing> create() override {
    Program run = with_arguments(tool_, arguments_of_run());
    run.deadline = std::chrono::minutes(30);  // It may pull the image.
    const Finished made = GRID_TRY(run_to_end(run));
    if (!made.ok() && !says_any_of(made, {"already in use"})) {
      return failed("runner_refused",
                    "no container of " + worker_.runner.image + " starts: " + complaint_in(made),
                    "check the runner's image and options");
    }
    open_volumes();
    return Standing{Standing::Is::coming};
  }

  void remove() override {
    for (const WorkerPart part : {WorkerPart::work, WorkerPart::checks}) {
      Program remove = with_arguments(tool_, {"rm", "--force", "--volumes", container_for(part)});
      remove.deadline = std::chrono::minutes(10);  // Cut short, it leaves the volumes for ever.
      std::ignore = run_to_end(remove);
    }
  }

  Program program_for(const Words& command) const override {
    return with_arguments(with_arguments(tool_, {"exec", "--interactive", name_}), command);
  }

 private:
  std::string container_for(WorkerPart part) const {
    return worker_.name + "-" + std::string(name_of(part));
  }

  Result<Finished> call(const Words& arguments) const {
    return run_to_end(with_arguments(tool_, arguments));
  }

  /// Docker leaves a new volume to root. Podman gives it to the container's user.
  void open_volumes() const {
    const Program chmod = with_arguments(tool_, {"exec", "--user", "0", name_, "chmod", "1777"});
    std::ignore = run_to_end(with_arguments(chmod, volumes_of(worker_)));
  }

  Words arguments_of_run() const {
    const RunnerSettings& runner = worker_.runner;
    const std::string user = std::to_string(worker_user);
    Words words{"run",
                "--detach",
                "--rm",
                "--name=" + name_,
                "--label=" + std::string(worker_label) + "=" + worker_.name,
                "--user=" + user + ":" + user,
                "--cap-drop=ALL",
                "--security-opt=no-new-privileges"};
    if (runner.network == RunnerNetwork::proxy) {
      words.emplace_back("--network=none");
      // Both tools would pass these on, with any password in them.
      for (const char* name : {"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"})
        words.push_back("--env=" + std::string(name) + "=");
    }
    if (!runner.cpus.empty()) words.push_back("--cpus=" + runner.cpus);
    if (!runner.memory.empty())
      words.push_back("--memory=" + runner.memory.substr(0, runner.memory.find('M')) + "m");
    for (const std::string& volume : volumes_of(worker_)) words.push_back("--volume=" + volume);
    words.insert(words.end(), runner.options.begin(), runner.options.end());

    const Words keeper = lease_keeper();
    words.insert(words.end(), {"--entrypoint=" + keeper.front(), runner.image});
    words.insert(words.end(), keeper.begin() + 1, keeper.end());
    return words;
  }

  WorkerSpec worker_;
  Program tool_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Host> container_host(WorkerSpec worker, Program tool) {
  return std::make_unique<ContainerHost>(std::move(worker), std::move(tool));
}

}  // namespace grid::remote
