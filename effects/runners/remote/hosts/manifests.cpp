#include "effects/runners/remote/hosts/manifests.hpp"

#include <set>
#include "effects/platform/machine.hpp"
#include "effects/runners/remote/hosts/kinds.hpp"
#include "effects/runners/remote/worker/layout.hpp"

namespace grid::remote {
namespace {

/// Long enough to read why a pod has ended.
constexpr int seconds_kept = 60;

Json labels_of(const WorkerSpec& worker) {
  return {{worker_label, worker.name}, {"grid/network", name_of(worker.runner.network)}};
}

/// The parts take turns, so room is asked for only once.
Json resources_of(const RunnerSettings& runner, WorkerPart part) {
  Json resources = Json::object();
  for (const auto& [name, amount] : {std::pair{"cpu", runner.cpus}, {"memory", runner.memory}}) {
    if (amount.empty()) continue;
    resources["limits"][name] = amount;
    resources["requests"][name] = part == WorkerPart::work ? amount : "0";
  }
  return resources;
}

/// Adds the volumes that it mounts.
Json container_of(const WorkerSpec& worker, WorkerPart part, std::set<std::string>& volumes) {
  Json mounts = Json::array();
  for (const std::string& path : volumes_of(worker)) {
    const std::string name = path == layout::leases
                                 ? "leases"
                                 : std::string(name_of(part)) + "-" + std::to_string(mounts.size());
    volumes.insert(name);
    mounts.push_back({{"name", name}, {"mountPath", path}});
  }
  return {{"name", name_of(part)},
          {"image", worker.runner.image},
          {"command", lease_keeper()},
          {"resources", resources_of(worker.runner, part)},
          {"volumeMounts", mounts},
          {"securityContext",
           {{"allowPrivilegeEscalation", false}, {"capabilities", {{"drop", Words{"ALL"}}}}}}};
}

std::string architecture() {
  const std::string processor = os::processor();
  if (processor == "x86_64") return "amd64";
  return processor == "aarch64" ? "arm64" : processor;
}

}  // namespace

Json pod_for(const WorkerSpec& worker) {
  Json spec{{"restartPolicy", "Never"},
            {"automountServiceAccountToken", false},
            {"enableServiceLinks", false},
            {"terminationGracePeriodSeconds", 2},
            {"nodeSelector", {{"kubernetes.io/arch", architecture()}}},
            {"securityContext",
             {{"runAsNonRoot", true},
              {"runAsUser", worker_user},
              {"runAsGroup", worker_user},
              {"seccompProfile", {{"type", "RuntimeDefault"}}}}}};
  std::set<std::string> volumes;
  for (const WorkerPart part : {WorkerPart::work, WorkerPart::checks})
    spec["containers"].push_back(container_of(worker, part, volumes));
  for (const std::string& name : volumes)
    spec["volumes"].push_back({{"name", name}, {"emptyDir", Json::object()}});
  return {
      {"apiVersion", "v1"}, {"kind", "Pod"}, {"metadata", {{"name", worker.name}}}, {"spec", spec}};
}

Json job_for(const WorkerSpec& worker, const Json& pod) {
  Json metadata = member(pod, "metadata");
  metadata.erase("name");
  metadata["labels"].update(labels_of(worker));
  return {{"apiVersion", "batch/v1"},
          {"kind", "Job"},
          {"metadata", {{"name", worker.name}, {"labels", labels_of(worker)}}},
          {"spec",
           {{"backoffLimit", 0},
            {"activeDeadlineSeconds", longest_life.count()},
            {"ttlSecondsAfterFinished", seconds_kept},
            {"template", {{"metadata", metadata}, {"spec", member(pod, "spec")}}}}}};
}

Json policy_for(const WorkerSpec& worker, const std::string& job_uid) {
  const Json owner{
      {"apiVersion", "batch/v1"}, {"kind", "Job"}, {"name", worker.name}, {"uid", job_uid}};
  return {{"apiVersion", "networking.k8s.io/v1"},
          {"kind", "NetworkPolicy"},
          {"metadata",
           {{"name", worker.name + "-" + job_uid.substr(0, job_uid.find('-'))},
            {"labels", labels_of(worker)},
            {"ownerReferences", Json::array({owner})}}},
          {"spec",
           {{"podSelector", {{"matchLabels", {{worker_label, worker.name}}}}},
            {"policyTypes", Words{"Ingress", "Egress"}}}}};
}

}  // namespace grid::remote
