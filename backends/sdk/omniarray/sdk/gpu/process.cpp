#include <fmt/core.h>
#include <pthread.h>

#include <atomic>
#include <filesystem>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/gpu/process.hpp>

namespace omniarray::sdk::gpu {
namespace {

std::atomic<bool> forked = false;
const char* backend_name = "";

bool exists(const char* path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace

// WSL reaches every GPU through /dev/dxg, and Tegra has a node of its own.
bool has_nvidia_node() {
  return exists("/dev/nvidiactl") || exists("/dev/dxg") || exists("/dev/nvmap");
}

bool has_gpu_node() {
  if (has_nvidia_node() || exists("/dev/kfd") || exists("/dev/mali0")) return true;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/dri", ignored)) {
    if (entry.path().filename().native().starts_with("renderD")) return true;
  }
  return false;
}

void watch_for_fork(const char* backend) {
  backend_name = backend;
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

bool is_forked() noexcept { return forked.load(std::memory_order_relaxed); }

void refuse_if_forked() {
  if (!is_forked()) return;
  throw Failure(
      OA_UNAVAILABLE,
      fmt::format("{} cannot be used after fork: the parent had started its driver", backend_name),
      "fork before the first use, start the child with exec, or use a host backend in the child");
}

}  // namespace omniarray::sdk::gpu
