#pragma once

#include <cstdint>
#include <mutex>

namespace omniarray::detail {

/// The core's locks, each held only briefly. A thread that holds one may take only later ones.
enum class Lock : std::uint8_t { graph, kernels, pools, profiler, settings, count };

/// fork() waits for all of these, so a child never inherits one that is held.
std::mutex& mutex(Lock which);

/// Changes in the child of each fork, where the other threads and their work are gone.
int fork_generation();

}  // namespace omniarray::detail
