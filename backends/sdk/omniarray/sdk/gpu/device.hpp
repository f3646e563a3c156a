// The base of a backend that runs the shared kernels. It adds memory, a compiler and a launcher.
#pragma once

#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/gpu/generate.hpp>
#include <omniarray/sdk/gpu/tuning.hpp>
#include <span>

namespace omniarray::sdk::gpu {

/// One run of a compiled kernel. The members from `buffers` on are its parameters, in order.
struct Dispatch {
  std::int64_t groups;
  std::span<oa_buffer* const> buffers;
  oa_buffer* scratch;  ///< may be null
  std::span<const std::int64_t> block;
  std::int64_t local_bytes;
};

/// A kernel that the driver has loaded. It may be destroyed while runs of it are in the queue.
class Function {
 public:
  virtual ~Function() = default;
  /// Any thread may call this at any time.
  virtual void enqueue(const Dispatch& dispatch) = 0;
};

class Device : public sdk::Device {
 public:
  /// `dialect` is the one in which the device takes users' functions.
  Device(oa_pool* pool, const Hardware& hardware, oa_dialect dialect)
      : pool_(pool), tuning_(tuning_for(hardware)), dialect_(dialect) {}

  [[nodiscard]] oa_dialect dialect() const { return dialect_; }
  [[nodiscard]] oa_pool* pool() const { return pool_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }

  /// Compiles nothing yet: each launch picks a variant, and builds it if it is new.
  std::unique_ptr<Kernel> compile(Program program) final;

  /// Compiles the backend's dialect followed by `source`.
  virtual std::unique_ptr<Function> build(const Source& source) = 0;

 private:
  oa_pool* pool_;
  Tuning tuning_;
  oa_dialect dialect_;
};

/// Fills in what `compile` accepts, for a driver that allows kernels `parameter_bytes`.
void describe_programs(oa_device_info& info, std::uint64_t parameter_bytes, bool has_float64);

}  // namespace omniarray::sdk::gpu
