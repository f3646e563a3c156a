// The plugin ABI as C++ classes. Derive from Backend, Device and Kernel, and end with OA_PLUGIN.
// plugin.h states the contract of each member. Report failure by throwing.
#pragma once

#include <omniarray/plugin.h>

#include <functional>
#include <memory>
#include <omniarray/abi/text.hpp>
#include <omniarray/sdk/program.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray::sdk {

/// An exception that reaches the core with its status and cure. Any other becomes OA_FAILED.
class Failure : public std::runtime_error {
 public:
  Failure(oa_status status, const std::string& message, std::string cure = {})
      : std::runtime_error(message), status_(status), cure_(std::move(cure)) {}

  [[nodiscard]] oa_status status() const { return status_; }
  [[nodiscard]] const std::string& cure() const { return cure_; }

 private:
  oa_status status_;
  std::string cure_;
};

/// Runs `body` as a slot of the ABI: an exception becomes a status and a message.
template <class Body>
oa_status guarded(oa_error* error, Body&& body) noexcept {
  try {
    std::forward<Body>(body)();
    return OA_OK;
  } catch (const Failure& failure) {
    return abi::fail(error, failure.status(), failure.what(), failure.cure());
  } catch (const std::bad_alloc&) {
    return abi::fail(error, OA_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& failure) {
    return abi::fail(error, OA_FAILED, failure.what());
  } catch (...) {
    return abi::fail(error, OA_FAILED, "an exception of unknown type");
  }
}

/// What an oa_kernel points to.
class Compiled {
 public:
  virtual ~Compiled() = default;
};

/// A compiled program.
class Kernel : public Compiled {
 public:
  virtual void launch(const oa_launch& launch) = 0;
};

/// A kernel that was compiled from source.
class GridKernel : public Compiled {
 public:
  virtual void launch(const oa_grid& grid) = 0;
};

/// A mark in a device's queue.
class Event {
 public:
  virtual ~Event() = default;
  /// Waits for this event. `start` is an earlier one of the same device.
  virtual double seconds_since(Event& start) = 0;
  virtual bool is_done() = 0;
};

/// An open device. It is never destroyed.
class Device {
 public:
  virtual ~Device() = default;
  virtual oa_buffer* allocate(std::uint64_t bytes) = 0;
  virtual void deallocate(oa_buffer* buffer, std::uint64_t bytes) noexcept = 0;
  virtual void upload(oa_buffer* target, std::uint64_t offset, const void* source,
                      std::uint64_t bytes) = 0;
  virtual void download(void* target, oa_buffer* source, std::uint64_t offset,
                        std::uint64_t bytes) = 0;
  virtual std::unique_ptr<Kernel> compile(Program program) = 0;
  virtual void synchronize() = 0;
  /// Only called if the plugin's options say that it has events.
  virtual std::unique_ptr<Event> record_event() { return nullptr; }
  /// Only called if the device declares a dialect.
  virtual std::unique_ptr<GridKernel> compile_source(const oa_source& /*source*/) {
    return nullptr;
  }
  /// These two are only called if the device has OA_DEVICE_WRAPS.
  virtual oa_buffer* wrap(void* /*address*/, std::uint64_t /*bytes*/) { return nullptr; }
  virtual void unwrap(oa_buffer* /*buffer*/) {}
  /// A table of further slots that lives as long as the device. Null, or an exception, means none.
  virtual const void* extension(std::string_view /*name*/) { return nullptr; }
};

/// A started driver. The constructor runs when the core first lists devices, and throws if there
/// are none. It is never destroyed.
class Backend {
 public:
  virtual ~Backend() = default;
  [[nodiscard]] virtual int device_count() const = 0;
  /// `units` and `operation_count` are filled in afterwards.
  virtual void describe(int index, oa_device_info& info) const = 0;
  virtual std::unique_ptr<Device> open(int index, oa_pool* pool) = 0;
};

struct PluginOptions {
  const char* name = nullptr;
  int max_priority = 0;
  int (*may_be_default)() = nullptr;
  bool has_events = false;
};

/// The table of a plugin whose backend `start` makes. One shared library can hold one.
const oa_plugin* plugin_table(const PluginOptions& options, std::unique_ptr<Backend> (*start)());

/// Defines the entry point: `OA_PLUGIN(MyBackend, .name = "mine", .max_priority = 10)`.
#define OA_PLUGIN(BackendType, ...)                                                        \
  const oa_plugin* oa_plugin_entry() {                                                     \
    return omniarray::sdk::plugin_table({__VA_ARGS__},                                     \
                                        []() -> std::unique_ptr<omniarray::sdk::Backend> { \
                                          return std::make_unique<BackendType>();          \
                                        });                                                \
  }

// The core's services, usable from the backend's constructor on. See oa_services.

/// The value of OMNIARRAY_<name> or of its setter; empty if unset.
std::string setting(const char* name);

/// The binary for `key` from the disk cache, or else from `build`.
std::string cached_build(const std::string& name, std::string_view key,
                         const std::function<std::string()>& build);

/// The path of the system's C++ compiler. Throws if there is none.
std::string find_compiler();

/// The address of `symbol` in compiled `source`.
void* load_native(const std::string& name, const std::string& source,
                  std::vector<const char*> flags, const char* symbol);

/// Pooled device memory, or host memory if `pool` is null. Destroy it once its work is queued.
class Scratch {
 public:
  Scratch(oa_pool* pool, std::uint64_t bytes);
  [[nodiscard]] oa_buffer* buffer() const { return buffer_; }

 private:
  std::unique_ptr<oa_scratch, void (*)(oa_scratch*)> handle_;
  oa_buffer* buffer_ = nullptr;
};

}  // namespace omniarray::sdk
