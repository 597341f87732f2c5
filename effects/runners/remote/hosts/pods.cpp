#include "effects/runners/remote/hosts/pods.hpp"

#include "events/support/text.hpp"

namespace grid::remote {
namespace {

using Is = Standing::Is;

bool is_owned_by(const Json& object, std::string_view uid) {
  for (const Json& owner : list_in(member(object, "metadata"), "ownerReferences")) {
    if (text_in(owner, "uid") == uid) return true;
  }
  return false;
}

/// Null unless it has that status.
const Json& condition_of(const Json& object, std::string_view type, std::string_view status) {
  static const Json none;
  for (const Json& condition : list_in(member(object, "status"), "conditions")) {
    if (text_in(condition, "type") == type && text_in(condition, "status") == status)
      return condition;
  }
  return none;
}

/// "Evicted: The node was low on ..."
std::string reason_in(const Json& state) {
  const std::string reason(text_in(state, "reason"));
  const std::string message = shorten(one_line(text_in(state, "message")), 250);
  return reason + (reason.empty() || message.empty() ? "" : ": ") + message;
}

Standing standing_of_containers(const Json& status) {
  const Json::array_t& containers = list_in(status, "containerStatuses");
  Standing standing{Is::ready};
  if (containers.empty()) standing = {Is::coming, "its pod is starting"};
  for (const Json& container : containers) {
    const Json& state = member(container, "state");
    if (const Json& end = member(state, "terminated"); end.is_object()) {
      if (text_in(end, "reason") == "OOMKilled") return {Is::ended, "its pod ran out of memory"};
      return {Is::ended, "its pod has ended (" + reason_in(end) + ")"};
    }
    if (!state.contains("running")) standing = {Is::coming, reason_in(member(state, "waiting"))};
  }
  return standing;
}

}  // namespace

const Json& object_in(const Json& list, std::string_view kind, std::string_view owner_uid) {
  static const Json none;
  for (const Json& item : list_in(list, "items")) {
    if (text_in(item, "kind") == kind && (owner_uid.empty() || is_owned_by(item, owner_uid)))
      return item;
  }
  return none;
}

std::string uid_of(const Json& object) {
  return std::string(text_in(member(object, "metadata"), "uid"));
}

Standing standing_of(const Json& job, const Json& pod) {
  if (pod.is_null()) {
    const bool has_had_one = count_in(member(job, "status"), "failed") > 0 ||
                             count_in(member(job, "status"), "succeeded") > 0 ||
                             !condition_of(job, "Failed", "True").is_null();
    return has_had_one ? Standing{Is::ended, "its pod is gone"} : Standing{Is::coming};
  }
  const Json& status = member(pod, "status");
  if (const Json& taken = condition_of(pod, "DisruptionTarget", "True"); !taken.is_null())
    return {Is::ended, "its pod was evicted (" + reason_in(taken) + ")"};
  if (member(pod, "metadata").contains("deletionTimestamp"))
    return {Is::ended, "its pod was deleted"};
  if (text_in(status, "phase") == "Failed" && status.contains("reason"))
    return {Is::ended, "its pod has ended (" + reason_in(status) + ")"};
  if (const Json& unplaced = condition_of(pod, "PodScheduled", "False"); !unplaced.is_null())
    return {Is::coming, reason_in(unplaced)};
  return standing_of_containers(status);
}

}  // namespace grid::remote
