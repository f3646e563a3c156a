#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace omniarray::detail {

/// The core's locks, each held only briefly. A thread that holds one may take only later ones.
enum class Lock : std::uint8_t { graph, events, queues, kernels, pools, profiler, settings, count };

/// fork() waits for all of these, so a child never inherits one that is held.
std::mutex& mutex(Lock which);

/// Signalled when something that the lock guards may have ended a wait. Hold the lock.
std::condition_variable& condition(Lock which);

/// Changes in the child of each fork, where the other threads and their work are gone.
int fork_generation();

}  // namespace omniarray::detail
