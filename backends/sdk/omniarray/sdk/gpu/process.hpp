// What a backend that starts a GPU driver must know about its process.
#pragma once

namespace omniarray::sdk::gpu {

/// Whether the machine has an NVIDIA device node. This starts no driver.
bool has_nvidia_node();
/// Whether it has the node of any GPU that can compute.
bool has_gpu_node();

/// Call before starting a driver. A driver's threads and locks do not survive fork.
void watch_for_fork(const char* backend);
/// Whether this process was forked after that call, and so must never enter the driver.
bool is_forked() noexcept;
/// Throws, with the cure, if it was.
void refuse_if_forked();

}  // namespace omniarray::sdk::gpu
