// Lending an array's memory, and a device's queue.
#include "fusion/evaluate.hpp"
#include "interop/foreign.hpp"
#include "runtime/status.hpp"

namespace omniarray {

using namespace detail;

struct SharedMemory::State {
  explicit State(const View& view)
      : storage(view.storage), device(view.device), is_read_only(view.is_read_only) {
    evaluate_for_reading(storage->value());
    // Memory that was promised not to change needs no protection from one who may only read it.
    is_counted = !is_read_only || !storage->value()->lender || storage->is_shared();
    value = is_counted ? storage->share() : storage->value();
    descriptor = describe(view.layout, view.dtype, value->buffer.get(), device.is_host());
  }
  ~State() {
    if (is_counted) --value->sharers;
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  std::shared_ptr<Storage> storage;
  ValuePtr value;
  DeviceState& device;
  bool is_read_only;
  bool is_counted;
  oa_array_descriptor descriptor;
};

SharedMemory::SharedMemory(const Array& x) : state_(std::make_shared<State>(x.view())) {}

const oa_array_descriptor& SharedMemory::descriptor() const { return state_->descriptor; }

bool SharedMemory::is_read_only() const { return state_->is_read_only; }

void* SharedMemory::handle() const {
  if (!state_->device.is_host()) native_of("handle", state_->device);
  return descriptor().buffer;
}

void* SharedMemory::first_element(DType dtype, bool writes) const {
  const auto own = static_cast<DType>(descriptor().dtype);
  if (dtype != own) fail<TypeError>("data", "the elements are {}, not {}", name(own), name(dtype));
  if (writes && is_read_only()) fail<ValueError>("data", "the array is read-only; ask for const");
  DeviceState& device = state_->device;
  if (!device.is_host() && native_of("data", device).api != OA_NATIVE_CUDA) {
    fail<DeviceError>("data", "memory on {} has no address; use handle() and descriptor()",
                      device.info().id);
  }
  return reinterpret_cast<std::byte*>(descriptor().buffer) + descriptor().byte_offset;
}

namespace {

void order(std::string_view operation, const NativeQueue& ours, void* first, void* then) {
  if (ours.api == NativeApi::host || first == then) return;
  const oa_native_extension& native = native_of(operation, ours.owner.state());
  call_slot(operation, native.order, native.self, first, then);
}

}  // namespace

void NativeQueue::precede(void* other) const { order(__func__, *this, queue, other); }

void NativeQueue::follow(void* other) const { order(__func__, *this, other, queue); }

NativeQueue native_queue(std::optional<Device> device) {
  DeviceState& state = device_or_default(device);
  if (state.is_host()) return {Device(state)};
  const oa_native_extension& native = native_of(__func__, state);
  return {Device(state), native.api == OA_NATIVE_CUDA ? NativeApi::cuda : NativeApi::opencl,
          native.driver_device, native.driver_context, native.driver_queue};
}

}  // namespace omniarray
