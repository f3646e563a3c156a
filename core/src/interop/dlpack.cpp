#include <algorithm>
#include <omniarray/dlpack.hpp>
#include <omniarray/type_info.hpp>

#include "interop/dlpack_v1.hpp"
#include "interop/foreign.hpp"

namespace omniarray {

using namespace detail;

namespace {

DLDataType type_to_dlpack(DType dtype) {
  const int code = dtype == bool_       ? dlpack_bool
                   : is_signed(dtype)   ? int{kDLInt}
                   : is_unsigned(dtype) ? int{kDLUInt}
                   : is_complex(dtype)  ? int{kDLComplex}
                                        : int{kDLFloat};
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * item_size(dtype)), 1};
}

DType type_from_dlpack(const DLDataType& theirs) {
  for (const DType dtype : element_types) {
    const DLDataType ours = type_to_dlpack(dtype);
    if (ours.code == theirs.code && ours.bits == theirs.bits && theirs.lanes == 1) return dtype;
  }
  fail<TypeError>("from_dlpack", "there is no element type for code {} with {} bits and {} lanes",
                  theirs.code, theirs.bits, theirs.lanes);
}

/// The device that has memory which is not the host's.
Device device_from_dlpack(const DLDevice& theirs, const std::optional<Device>& wanted) {
  const int type = theirs.device_type == kDLCUDAManaged ? kDLCUDA : theirs.device_type;
  if (type != kDLCUDA && type != kDLOpenCL)
    fail<DeviceError>("from_dlpack", "no backend has memory of device type {}", type);
  if (!wanted)
    return Device(fmt::format("{}:{}", type == kDLCUDA ? "cuda" : "opencl", theirs.device_id));
  if (dlpack_device(*wanted).type != type) {
    fail<DeviceError>("from_dlpack", "{} cannot use memory of device type {} in place",
                      wanted->id(), type);
  }
  return *wanted;
}

Array import_tensor(const DLTensor& tensor, WrapOptions options) {
  const char* operation = "from_dlpack";
  if (tensor.ndim < 0 || tensor.ndim > OA_MAX_RANK)
    fail<ShapeError>(operation, "{} axes are not from 0 to {}", tensor.ndim, OA_MAX_RANK);
  if (tensor.ndim > 0 && tensor.shape == nullptr) fail<ValueError>(operation, "the shape is null");
  const DType dtype = type_from_dlpack(tensor.dtype);
  const DLDeviceType place = tensor.device.device_type;
  const bool is_host = place == kDLCPU || place == kDLCUDAHost;
  if (!is_host) options.device = device_from_dlpack(tensor.device, options.device);
  if (tensor.strides != nullptr)
    options.strides.emplace(tensor.strides, tensor.strides + tensor.ndim);
  options.byte_offset = static_cast<std::int64_t>(tensor.byte_offset);
  return adopt({operation, tensor.data, is_host}, Shape(tensor.shape, tensor.shape + tensor.ndim),
               dtype, std::move(options));
}

template <class Managed>
std::shared_ptr<const void> own(Managed* tensor) {
  if (tensor == nullptr) fail<ValueError>("from_dlpack", "the tensor is null");
  return {tensor, [](Managed* done) { delete_dlpack(done); }};
}

template <class Managed>
struct Export {
  explicit Export(const Array& x)
      : native(find_native(x.view().device)),
        place(dlpack_device(x.device())),
        memory(x),
        shape(x.view().layout.shape),
        strides(x.view().layout.strides) {
    // Some consumers ignore the offset, so only a handle that is no address has one.
    const std::int64_t offset = memory.descriptor().byte_offset;
    const bool is_address = place.type != kDLOpenCL;
    managed.dl_tensor = {
        .data = static_cast<std::byte*>(memory.handle()) + (is_address ? offset : 0),
        .device = {static_cast<DLDeviceType>(place.type), place.id},
        .ndim = x.ndim(),
        .dtype = type_to_dlpack(x.dtype()),
        .shape = shape.data(),
        .strides = strides.data(),
        .byte_offset = static_cast<std::uint64_t>(is_address ? 0 : offset)};
    managed.manager_ctx = this;
    managed.deleter = [](Managed* self) { delete static_cast<Export*>(self->manager_ctx); };
  }

  // A consumer may call the deleter with work still in a queue of its own, which we cannot name.
  ~Export() {
    if (native != nullptr) native->settle(native->self);
  }
  Export(const Export&) = delete;
  Export& operator=(const Export&) = delete;

  const oa_native_extension* native;
  DLPackDevice place;
  SharedMemory memory;
  Dims shape;
  Dims strides;
  Managed managed{};
};

}  // namespace

Array from_dlpack(DLManagedTensorVersioned* tensor, std::optional<Device> device) {
  std::shared_ptr<const void> owner = own(tensor);
  if (tensor->version.major != 1) {
    fail<ValueError>(__func__, "the tensor is of DLPack {}.{}, not 1", tensor->version.major,
                     tensor->version.minor);
  }
  return import_tensor(tensor->dl_tensor, {.read_only = (tensor->flags & dlpack_read_only) != 0,
                                           .owner = std::move(owner),
                                           .device = device});
}

Array from_dlpack(DLManagedTensor* tensor, std::optional<Device> device) {
  std::shared_ptr<const void> owner = own(tensor);
  return import_tensor(tensor->dl_tensor, {.owner = std::move(owner), .device = device});
}

DLManagedTensorVersioned* to_dlpack(const Array& x, ExportOptions options) {
  auto* made = new Export<DLManagedTensorVersioned>(options.copy ? x.copy() : x);
  made->managed.version = {1, 0};
  made->managed.flags =
      (made->memory.is_read_only() ? dlpack_read_only : 0) | (options.copy ? dlpack_is_copied : 0);
  return &made->managed;
}

DLManagedTensor* to_unversioned_dlpack(const Array& x) {
  if (x.view().is_read_only)
    fail<ValueError>("to_dlpack",
                     "before DLPack 1.0 a tensor cannot be read-only; export a copy()");
  return &(new Export<DLManagedTensor>(x))->managed;
}

void delete_dlpack(DLManagedTensorVersioned* tensor) {
  if (tensor != nullptr && tensor->deleter != nullptr) tensor->deleter(tensor);
}

void delete_dlpack(DLManagedTensor* tensor) {
  if (tensor != nullptr && tensor->deleter != nullptr) tensor->deleter(tensor);
}

DLPackDevice dlpack_device(Device device) {
  if (device.state().is_host()) return {kDLCPU, 0};
  const oa_native_extension& native = native_of("to_dlpack", device.state());
  if (native.api == OA_NATIVE_CUDA)
    return {kDLCUDA, static_cast<int>(reinterpret_cast<std::intptr_t>(native.driver_device))};
  return {kDLOpenCL, static_cast<int>(device.state().index())};
}

}  // namespace omniarray
