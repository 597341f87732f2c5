#pragma once

#include <functional>

namespace grid::actors {

/// Starts `job` at once on a thread that it has to itself, so it may block for as long as it likes.
/// Threads are used again, and sleep in between. Thread-safe.
void on_a_worker(std::function<void()> job);

}  // namespace grid::actors
