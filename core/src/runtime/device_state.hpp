// One device of a plugin: the only place that calls its slots.
#pragma once

#include <omniarray/plugin.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <omniarray/device.hpp>

#include "runtime/memory_pool.hpp"
#include "runtime/work_queue.hpp"

namespace omniarray::detail {

/// Every member that can fail throws DeviceError or MemoryError. It is never destroyed.
class DeviceState {
 public:
  struct ReleaseEvent {
    void operator()(oa_event* event) const;
    DeviceState* device;
  };
  using Event = std::unique_ptr<oa_event, ReleaseEvent>;

  /// Describes the device. It is opened on first use.
  DeviceState(const oa_plugin& plugin, std::uint32_t index);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const oa_device_info& declared() const { return declared_; }
  /// Whether buffers are host addresses, and all work is synchronous.
  [[nodiscard]] bool is_host() const { return (declared_.flags & OA_DEVICE_HOST) != 0; }
  [[nodiscard]] bool is_open() const { return handle_ != nullptr; }
  /// Its number among the devices of its plugin.
  [[nodiscard]] std::uint32_t index() const { return index_; }
  [[nodiscard]] bool has_events() const { return plugin_.record_event != nullptr; }
  /// Whether kernels can use host memory in place.
  [[nodiscard]] bool wraps() const { return is_host() || (declared_.flags & OA_DEVICE_WRAPS) != 0; }
  [[nodiscard]] bool takes(oa_dialect dialect) const {
    return (declared_.dialects >> dialect & 1U) != 0;
  }
  MemoryPool& pool() { return pool_; }
  /// The launches of custom kernels that were asked not to block, and have yet to reach the plugin.
  WorkQueue& deferred() { return deferred_; }

  oa_device* open();
  oa_buffer* allocate(std::uint64_t bytes);
  void deallocate(oa_buffer* buffer, std::uint64_t bytes);
  void upload(oa_buffer* target, std::uint64_t offset, const void* source, std::uint64_t bytes);
  void download(void* target, oa_buffer* source, std::uint64_t offset, std::uint64_t bytes);
  /// Host memory as a buffer, or null if the device cannot use it in place.
  oa_buffer* wrap(void* address, std::uint64_t bytes);
  /// Waits until the host can see what was written.
  void unwrap(oa_buffer* buffer);
  oa_kernel* compile(const oa_unit& unit);
  void launch(oa_kernel* kernel, const oa_launch& launch);
  void launch(oa_kernel* kernel, const oa_grid& grid);
  void release(oa_kernel* kernel);
  void synchronize();

  /// The plugin's table of that name, or null. Call its slots through call_slot.
  template <class Table>
  const Table* extension(const char* name) {
    if (plugin_.extension == nullptr) return nullptr;
    return static_cast<const Table*>(plugin_.extension(open(), name));
  }

  /// Null if the plugin has no events.
  Event record_event();
  double elapsed(const Event& start, const Event& end);
  bool is_done(const Event& event);

 private:
  const oa_plugin& plugin_;
  std::uint32_t index_;
  oa_device_info declared_{};
  DeviceInfo info_;
  MemoryPool pool_{*this};
  WorkQueue deferred_;
  std::mutex opening_;
  std::atomic<oa_device*> handle_ = nullptr;
};

}  // namespace omniarray::detail
