#include <algorithm>
#include <omniarray/device.hpp>
#include <utility>

#include "runtime/loader.hpp"
#include "runtime/selection.hpp"
#include "runtime/settings.hpp"

namespace omniarray {
namespace {

std::atomic<detail::DeviceState*> process_default = nullptr;
thread_local detail::DeviceState* thread_default = nullptr;

}  // namespace

Device::Device(std::string_view spec) : state_(&detail::select_device(spec)) {}

const DeviceInfo& Device::info() const { return state_->info(); }

bool Device::supports(DType dtype) const {
  return (state_->declared().dtypes >> static_cast<unsigned>(part_type(dtype)) & 1U) != 0;
}

bool Device::offers(std::string_view part) const {
  if (part == "events") return state_->has_events();
  if (part == "nesting") return state_->declared().max_loop_depth >= 3;
  if (part == "wrapping") return state_->wraps();
  return state_->extension<void>(std::string(part).c_str()) != nullptr;
}

MemoryUse Device::memory() const { return state_->pool().use(); }

void Device::trim_memory() const { state_->pool().trim(); }

void Device::synchronize() const {
  state_->deferred().drain();
  state_->synchronize();
}

std::vector<BackendInfo> backends() {
  std::vector<BackendInfo> found;
  for (detail::Plugin* plugin : detail::find_plugins()) {
    BackendInfo info{.name = plugin->name(), .path = plugin->path()};
    for (detail::DeviceState& device : plugin->devices()) info.devices.emplace_back(device);
    info.cause = plugin->cause();
    info.cure = plugin->cure();
    found.push_back(std::move(info));
  }
  return found;
}

std::vector<Device> devices() {
  std::vector<Device> all;
  for (const BackendInfo& backend : backends()) {
    all.insert(all.end(), backend.devices.begin(), backend.devices.end());
  }
  std::ranges::stable_sort(all, std::greater{}, [](Device one) { return one.info().priority; });
  return all;
}

Device default_device() {
  if (thread_default != nullptr) return Device(*thread_default);
  if (process_default == nullptr) {
    const std::string spec = detail::setting("BACKEND");
    const bool is_blank = spec.find_first_not_of(" \t") == std::string::npos;
    detail::DeviceState* unset = nullptr;
    process_default.compare_exchange_strong(
        unset, is_blank ? &detail::select_best_device() : &detail::select_device(spec));
  }
  return Device(*process_default);
}

void set_default_device(Device device) { process_default = &device.state(); }

DeviceScope::DeviceScope(Device device)
    : previous_(std::exchange(thread_default, &device.state())) {}

DeviceScope::~DeviceScope() { thread_default = previous_; }

void synchronize() {
  for (detail::Plugin* plugin : detail::known_plugins()) {
    if (!plugin->has_started()) continue;
    for (detail::DeviceState& device : plugin->devices()) Device(device).synchronize();
  }
  // A callback may be waiting for the very launch that calls this.
  if (detail::WorkQueue::current() == nullptr) detail::callback_queue().drain();
}

}  // namespace omniarray
