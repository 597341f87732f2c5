#pragma once
// Finding the processes of a job.

#include <functional>

#include "effects/process/record.hpp"

namespace grid {

/// The processes that `is_root` picks and all below them, but never this one.
std::vector<os::ProcessStatus> find_tree(
    const std::function<bool(const os::ProcessStatus&)>& is_root);

/// Also wakes those that are suspended, so that they can act on it.
void signal_each(const std::vector<os::ProcessStatus>& processes, int signal);

/// For a job whose supervisor is gone and left no result: ends what is left of it.
JobExit end_lost_job(const TreeIdentity& tree);

}  // namespace grid
