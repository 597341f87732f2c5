// A worker is a Job with one pod, reached through the user's kubectl.

#include "effects/runners/remote/hosts/kinds.hpp"
#include "effects/runners/remote/hosts/manifests.hpp"
#include "effects/runners/remote/hosts/pods.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

/// What a call of kubectl that has failed means for the worker.
Result<Standing> standing_after(const Finished& call) {
  const std::string complaint = complaint_in(call);
  if (says_any_of(call, {"(alreadyexists)"})) return Standing{Standing::Is::coming};
  if (says_any_of(call, {"exceeded quota"})) return Standing{Standing::Is::absent, complaint};
  if (says_any_of(call, {"unauthorized", "must be logged in", "getting credentials"})) {
    return failed("runner_refused", "the cluster refuses the login: " + complaint,
                  "log in again, so that the runner's kubectl works");
  }
  if (is_out_of_reach(call)) return Standing{Standing::Is::out_of_reach, complaint};
  return failed("runner_refused", "kubectl failed: " + complaint,
                "check the runner's settings, and its role in the namespace");
}

class KubernetesHost final : public Host {
 public:
  KubernetesHost(WorkerSpec worker, Program tool)
      : worker_(std::move(worker)), tool_(std::move(tool)) {
    if (!worker_.runner.space.empty()) tool_.argv.push_back("--namespace=" + worker_.runner.space);
  }

  Result<Standing> look() override {
    const Finished listed = GRID_TRY(
        call({"get", is_closed_off() ? "jobs,pods,networkpolicies" : "jobs,pods",
              "--selector=" + std::string(worker_label) + "=" + worker_.name, "--output=json"}));
    if (!listed.ok()) return standing_after(listed);
    const Json objects = parse_json_line(listed.out);
    const Json& job = object_in(objects, "Job");
    if (job.is_null()) return Standing{Standing::Is::absent, "its Job is gone"};

    const std::string uid = uid_of(job);
    if (is_closed_off() && object_in(objects, "NetworkPolicy", uid).is_null()) {
      const Finished made = GRID_TRY(submit(policy_for(worker_, uid)));
      if (!made.ok()) return standing_after(made).map(as_coming);
    }
    const Json& pod = object_in(objects, "Pod", uid);
    pod_ = text_in(member(pod, "metadata"), "name");
    Standing standing = standing_of(job, pod);
    if (pod.is_null() && standing.is == Standing::Is::coming) standing.reason = why_no_pod(uid);
    if (standing.reason.find("violates PodSecurity") == std::string::npos) return standing;
    remove();
    return failed("runner_refused", standing.reason, "change the runner's pod_template");
  }

  Result<Standing> create() override {
    const Finished made = GRID_TRY(submit(job_for(worker_, GRID_TRY(pod_with_template()))));
    return made.ok() ? Standing{Standing::Is::coming} : standing_after(made);
  }

  void remove() override {
    std::ignore = call({"delete", "job", worker_.name, "--ignore-not-found", "--wait=false"});
  }

  Program program_for(const Words& command) const override {
    const std::string container = "--container=" + std::string(name_of(worker_.part));
    return with_arguments(with_arguments(tool_, {"exec", "--stdin", pod_, container, "--"}),
                          command);
  }

 private:
  static Standing as_coming(Standing standing) {
    if (standing.is == Standing::Is::absent) standing.is = Standing::Is::coming;
    return standing;
  }

  bool is_closed_off() const { return worker_.runner.network == RunnerNetwork::proxy; }

  Result<Finished> call(const Words& arguments, std::string input = {}) const {
    Program program = with_arguments(tool_, arguments);
    program.input = std::move(input);
    return run_to_end(program);
  }

  /// Validating takes a download, and only a template can have a slip in it.
  Result<Finished> submit(const Json& manifest) const {
    const bool has_template = !worker_.runner.pod_template.empty();
    return call({"create", "--filename=-", has_template ? "--validate=true" : "--validate=false"},
                json_line(manifest));
  }

  Result<Json> pod_with_template() const {
    const std::string& file = worker_.runner.pod_template;
    if (file.empty()) return pod_for(worker_);
    const Finished merged =
        GRID_TRY(call({"patch", "--local", "--filename=-", "--patch-file=" + file, "--output=json"},
                      json_line(pod_for(worker_))));
    Json pod = parse_json_line(merged.out);
    if (merged.ok() && member(pod, "metadata").is_object()) return pod;
    return failed("runner_refused", "the pod template cannot be merged: " + complaint_in(merged),
                  "write it as a Pod's `metadata` and `spec`, in YAML or JSON");
  }

  /// Such as a quota that is used up.
  std::string why_no_pod(const std::string& job_uid) const {
    const Result<Finished> listed =
        call({"get", "events", "--field-selector=reason=FailedCreate,involvedObject.uid=" + job_uid,
              "--sort-by=.lastTimestamp", "--output=json"});
    const Json events = parse_json_line(listed ? listed->out : "");
    const Json::array_t& items = list_in(events, "items");
    return items.empty() ? "" : shorten(one_line(text_in(items.back(), "message")), 300);
  }

  WorkerSpec worker_;
  Program tool_;
  std::string pod_;
};

}  // namespace

std::unique_ptr<Host> kubernetes_host(WorkerSpec worker, Program tool) {
  return std::make_unique<KubernetesHost>(std::move(worker), std::move(tool));
}

}  // namespace grid::remote
