#pragma once
// Grid's own folders in a worker.

namespace grid::remote::layout {

inline constexpr const char* leases = "/grid-leases";  // The two parts of a pod share it.
inline constexpr const char* own = "/grid";
inline constexpr const char* jobs = "/grid/jobs";
inline constexpr const char* trees = "/grid/trees";       // Notes on each, and its index.
inline constexpr const char* store = "/grid/store.git";   // The commits of them all.
inline constexpr const char* bundle_name = "new.bundle";  // In a job's folder.

}  // namespace grid::remote::layout
