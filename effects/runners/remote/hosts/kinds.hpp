#pragma once
// What the kinds of host share.

#include "effects/runners/remote/hosts/host.hpp"

namespace grid::remote {

inline constexpr int worker_user = 1000;
inline constexpr const char* worker_label = "grid/worker";
/// Whatever its leases say.
inline constexpr std::chrono::seconds longest_life = std::chrono::days(7);

std::unique_ptr<Host> container_host(WorkerSpec worker, Program tool);
std::unique_ptr<Host> kubernetes_host(WorkerSpec worker, Program tool);

/// A container's first process. It ends once no lease is left, so it needs nobody to end it.
Words lease_keeper();
/// All that a container may write.
Words volumes_of(const WorkerSpec& worker);

Program with_arguments(Program program, const Words& arguments);
/// The end of what it said of its failure, on one line.
std::string complaint_in(const Finished& finished);
bool says_any_of(const Finished& finished, std::initializer_list<std::string_view> phrases);
/// Whether it failed to reach its server at all.
bool is_out_of_reach(const Finished& finished);

}  // namespace grid::remote
