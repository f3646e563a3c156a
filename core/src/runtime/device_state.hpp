// One device of a plugin: the only place that calls its slots.
#pragma once

#include <omniarray/plugin.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <omniarray/device.hpp>

#include "runtime/memory_pool.hpp"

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
  MemoryPool& pool() { return pool_; }

  oa_device* open();
  oa_buffer* allocate(std::uint64_t bytes);
  void deallocate(oa_buffer* buffer, std::uint64_t bytes);
  void upload(oa_buffer* target, std::uint64_t offset, const void* source, std::uint64_t bytes);
  void download(void* target, oa_buffer* source, std::uint64_t offset, std::uint64_t bytes);
  oa_kernel* compile(const oa_program& program);
  void launch(oa_kernel* kernel, const oa_launch& launch);
  void release(oa_kernel* kernel);
  void synchronize();

  /// Null if the plugin has no events.
  Event record_event();
  double elapsed(const Event& start, const Event& end);

 private:
  const oa_plugin& plugin_;
  std::uint32_t index_;
  oa_device_info declared_{};
  DeviceInfo info_;
  MemoryPool pool_{*this};
  std::mutex opening_;
  std::atomic<oa_device*> handle_ = nullptr;
};

}  // namespace omniarray::detail
