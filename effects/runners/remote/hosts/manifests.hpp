#pragma once
// What Grid asks of a cluster. No secret is in any of it.

#include "events/schema/transport.hpp"
#include "events/support/json_fields.hpp"

namespace grid::remote {

/// It meets the "restricted" Pod Security Standard.
Json pod_for(const WorkerSpec& worker);
/// It runs that pod once, and the cluster removes it when that has ended.
Json job_for(const WorkerSpec& worker, const Json& pod);
/// It lets nothing into or out of that Job's pod, and goes when the Job does.
Json policy_for(const WorkerSpec& worker, const std::string& job_uid);

}  // namespace grid::remote
