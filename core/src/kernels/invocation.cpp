#include "kernels/invocation.hpp"

#include <cmath>
#include <cstring>

#include "ops/complex.hpp"

namespace omniarray::detail {
namespace {

using Kind = DataType::Kind;
using Passing = Parameter::Passing;

bool takes_value(const Parameter& parameter) {
  return parameter.passing == Passing::value || parameter.passing == Passing::reference;
}

/// As a declaration shows it, such as "float*".
std::string spelling(const Parameter& parameter) {
  return (parameter.passing == Passing::local ? "__local " : "") + parameter.type.spelling +
         (takes_value(parameter) ? "" : "*");
}

/// The scalar as `dtype` can hold it without changing its value by more than a rounding.
std::optional<Scalar> fitted(const Scalar& scalar, DType dtype) {
  const double real = to_double(scalar);
  if (dtype == bool_) return real == 0 || real == 1 ? std::optional(scalar) : std::nullopt;
  if (dtype == float32 && std::isfinite(real) && std::isinf(static_cast<float>(real))) return {};
  if (!is_integer(dtype) || widest_type(scalar) != float64) {
    return fits(scalar, dtype) ? std::optional(scalar) : std::nullopt;
  }
  if (real != std::trunc(real) || real < -0x1p63 || real >= 0x1p64) return {};
  return fitted(
      real < 0 ? Scalar(static_cast<std::int64_t>(real)) : Scalar(static_cast<std::uint64_t>(real)),
      dtype);
}

/// Binds one argument, of whichever kind it is.
class Binder {
 public:
  Binder(const Invocation& call, std::size_t number)
      : call_(call),
        number_(number),
        parameter_(call.signature->parameters[number]),
        type_(parameter_.type) {}

  BoundArgument operator()(const Scalar& scalar) const {
    if (is_complex(widest_type(scalar))) return complex_value(to_complex(scalar));
    if (!takes_value(parameter_) || !type_.is_number()) refuse_kind("a number");
    const std::optional<Scalar> exact = fitted(scalar, type_.dtype);
    if (!exact) {
      call_.refuse<ValueError>(number_, "is {}, which cannot hold {}", spelling(parameter_),
                               to_string(scalar));
    }
    return {.value = {to_bits(*exact, type_.dtype)}};
  }

  BoundArgument operator()(const ValueBytes& given) const {
    if (!takes_value(parameter_) || type_.is_number()) refuse_kind("by_value()");
    if (given.bytes.size() != type_.bytes) {
      call_.refuse<TypeError>(number_, "is {}, of {} bytes, but its argument has {}",
                              spelling(parameter_), type_.bytes, given.bytes.size());
    }
    BoundArgument bound;
    bound.value.resize((type_.bytes + 7) / 8, 0);
    std::ranges::copy(given.bytes, reinterpret_cast<std::byte*>(bound.value.data()));
    return bound;
  }

  BoundArgument operator()(const LocalMemory& memory) const {
    if (parameter_.passing != Passing::local) refuse_kind("local memory");
    if (memory.bytes == 0)
      call_.refuse<ValueError>(number_, "needs at least 1 byte of local memory");
    return {.local_bytes = memory.bytes};
  }

  BoundArgument operator()(std::nullptr_t) const {
    if (parameter_.passing != Passing::pointer || type_.kind == Kind::descriptor)
      refuse_kind("nullptr");
    return {};
  }

  BoundArgument operator()(const ArrayArgument& given) const {
    require_pointer("an array");
    require_elements(given.array.dtype(), item_size(given.array.dtype()));
    const Array stored = as_stored(given.array);
    const View& view = stored.view();
    const Intent intent = given.intent.value_or(parameter_.may_write ? Intent::inout : Intent::in);
    // A native function shows no more than `const`. That says nothing of a descriptor's elements.
    const bool is_declared_written =
        call_.is_native && parameter_.may_write && type_.kind != Kind::descriptor;
    const bool must_write =
        parameter_.does_write || (given.intent ? intent != Intent::in : is_declared_written);
    if (view.is_read_only && must_write) {
      call_.refuse<ValueError>(number_,
                               "may be written, but a broadcast view is read-only; pass a copy()");
    }
    Region region{.storage = view.storage,
                  .layout = view.layout,
                  .item_size = static_cast<std::size_t>(item_size(view.dtype)),
                  .dtype = view.dtype,
                  .holds_pairs = is_complex(given.array.dtype())};
    if (view.is_read_only && intent != Intent::in) {
      region.storage =
          std::make_shared<Storage>(view.storage->value());  // any write goes to a copy
    }
    return with_intent(std::move(region), intent);
  }

  BoundArgument operator()(const HostMemory& given) const {
    require_pointer("host memory");
    require_elements(given.dtype, given.item_size);
    if (given.count > INT64_MAX / std::max<std::size_t>(given.item_size, 1) ||
        (given.address == nullptr && given.count != 0)) {
      call_.refuse<ValueError>(number_, "cannot have {} elements at address {}", given.count,
                               given.address);
    }
    return with_intent({.address = static_cast<std::byte*>(given.address),
                        .layout = Layout::dense({static_cast<std::int64_t>(given.count)}),
                        .item_size = given.item_size,
                        .dtype = given.dtype},
                       given.intent);
  }

 private:
  /// Whether the parameter's type could be a complex number of this type.
  [[nodiscard]] bool has_room_for(DType complex) const {
    const bool is_sized = std::cmp_equal(type_.bytes, item_size(complex));
    if (type_.kind == Kind::vector) return is_sized && type_.dtype == part_type(complex);
    return type_.kind == Kind::record && is_sized;
  }

  [[nodiscard]] BoundArgument complex_value(std::complex<double> number) const {
    const DType dtype = has_room_for(complex64) ? complex64 : complex128;
    if (!takes_value(parameter_) || !has_room_for(dtype)) refuse_kind("a complex number");
    if (!fitted(number.real(), part_type(dtype)) || !fitted(number.imag(), part_type(dtype))) {
      call_.refuse<ValueError>(number_, "is {}, which cannot hold {}", spelling(parameter_),
                               to_string(number));
    }
    BoundArgument bound;
    bound.value.resize(type_.bytes / 8, 0);
    cast_on_host(&number, complex128, bound.value.data(), dtype, 1);
    return bound;
  }

  [[noreturn]] void refuse_kind(std::string_view given) const {
    const char* wanted = parameter_.passing == Passing::local ? "local_memory(size)"
                         : parameter_.passing == Passing::pointer
                             ? "an array, or in(), out() or inout() of host memory"
                         : type_.is_number() ? "a number"
                                             : "by_value(value)";
    call_.refuse<TypeError>(number_, "is {}, but its argument is {}; pass {}", spelling(parameter_),
                            given, wanted);
  }

  void require_pointer(std::string_view given) const {
    if (parameter_.passing == Passing::value || parameter_.passing == Passing::local)
      refuse_kind(given);
  }

  void require_elements(std::optional<DType> dtype, std::size_t item_bytes) const {
    if (!dtype) {
      // Structs stand for structs or vectors of their size.
      const bool is_sized = type_.kind == Kind::record || type_.kind == Kind::vector;
      if (type_.kind == Kind::nothing ||
          (is_sized && (type_.bytes == 0 || type_.bytes == item_bytes)))
        return;
      call_.refuse<TypeError>(number_, "is {}, but its argument holds structs of {} bytes{}",
                              spelling(parameter_), item_bytes,
                              is_sized ? fmt::format(", not {}", type_.bytes) : "");
    }
    if (!call_.is_native) check_type(call_.signature->name, call_.device, *dtype);
    if (is_complex(*dtype)) {
      const bool is_unsized = type_.kind == Kind::record && type_.bytes == 0;
      if (type_.kind == Kind::nothing || type_.kind == Kind::descriptor || is_unsized ||
          has_room_for(*dtype)) {
        return;
      }
      call_.refuse<TypeError>(number_,
                              "is {}, but its argument holds {}, which needs a pointer to {}2 or "
                              "to a complex type of {} bytes",
                              spelling(parameter_), name(*dtype),
                              *dtype == complex64 ? "float" : "double", item_bytes);
    }
    const bool is_opaque = !type_.is_number() && type_.kind != Kind::vector;
    const bool takes_any =
        is_opaque && (*dtype != bool_ || !parameter_.may_write || type_.kind == Kind::descriptor);
    const bool is_byte = type_.kind == Kind::character && *dtype == uint8;
    // OpenCL C has no pointers to bool in kernels. A bool must stay 0 or 1, so it is only read.
    const bool is_flag = *dtype == bool_ && item_size(type_.dtype) == 1 && !parameter_.may_write;
    if (takes_any || *dtype == type_.dtype || is_byte || is_flag) return;
    if (is_opaque)
      call_.refuse<TypeError>(number_, "is {}, which could write any bytes into an array of bool",
                              spelling(parameter_));
    call_.refuse<TypeError>(number_, "is {}, so its argument must hold {}, not {}",
                            spelling(parameter_), name(type_.dtype), name(*dtype));
  }

  [[nodiscard]] BoundArgument with_intent(Region region, Intent intent) const {
    const Dims& shape = region.layout.shape;
    if (parameter_.passing == Passing::reference && region.bytes() < type_.bytes) {
      call_.refuse<ShapeError>(number_, "refers to one {}, but its argument has shape {}",
                               type_.spelling, to_string(shape));
    }
    if (type_.has_three_lanes && region.dtype && !shape.empty() && shape.back() % 4 != 0) {
      call_.refuse<ShapeError>(
          number_,
          "points to {}, which takes the room of 4 numbers, but its argument has shape {}; "
          "pad each to 4, or use vload3 on a pointer to numbers",
          type_.spelling, to_string(shape));
    }
    if (intent == Intent::in && parameter_.does_write) {
      call_.refuse<ValueError>(number_,
                               "is written, but its argument is in(); use out() or inout()");
    }
    if (intent == Intent::out && !parameter_.may_write) {
      call_.refuse<ValueError>(number_, "is never written, but its argument is out(); use in()");
    }
    // A kernel's stray write must not reach `in` memory on some backends only. A native function,
    // which shows little in its signature, is taken at its caller's word.
    if (intent == Intent::in && parameter_.may_write && !call_.is_native) region.detach();
    region.is_read = intent != Intent::out || region.dtype == bool_;
    region.is_written =
        parameter_.may_write && (intent != Intent::in || (region.storage && !call_.is_native));
    return {.region = std::move(region)};
  }

  const Invocation& call_;
  std::size_t number_;
  const Parameter& parameter_;
  const DataType& type_;
};

std::string listed(const Signature& signature) {
  std::string text;
  for (const Parameter& parameter : signature.parameters) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", spelling(parameter), parameter.name);
  }
  return text;
}

}  // namespace

void Region::detach() {
  is_detached = true;
  if (!storage) return;
  storage = std::make_shared<Storage>(record_copy({storage->value(), layout}, *dtype));
  layout = Layout::dense(layout.shape);
}

void Invocation::require_contiguous(std::size_t number) const {
  const Region& region = *arguments[number].region;
  const DataType& type = signature->parameters[number].type;
  if (!region.layout.is_contiguous()) {
    refuse<ValueError>(number,
                       "needs a contiguous array, but its argument has shape {} and strides {}; "
                       "pass a copy()",
                       to_string(region.layout.shape), to_string(region.layout.strides));
  }
  if (region.bytes() != 0 && region.byte_offset() % type.alignment != 0) {
    refuse<ValueError>(number,
                       "points to {}, which is aligned to {} bytes, but its argument is a view "
                       "that starts at byte {}; pass a copy()",
                       type.spelling, type.alignment, region.byte_offset());
  }
}

std::uint64_t Invocation::output_bytes() const {
  std::uint64_t bytes = 0;
  for (const BoundArgument& argument : arguments) {
    if (argument.region && argument.region->is_written) bytes += argument.region->bytes();
  }
  return bytes;
}

DeviceState& device_for(std::string_view kernel, const Arguments& arguments,
                        const LaunchOptions& options) {
  DeviceState* device = options.device ? &options.device->state() : nullptr;
  for (const Argument& argument : arguments) {
    const auto* given = std::get_if<ArrayArgument>(&argument.value());
    if (given == nullptr) continue;
    if (device != nullptr) check_same_device(kernel, *device, given->array.view().device);
    device = &given->array.view().device;
  }
  return device != nullptr ? *device : default_device().state();
}

Invocation bind(std::shared_ptr<const Signature> signature, const Arguments& arguments,
                DeviceState& device, bool is_native) {
  const std::size_t count = signature->parameters.size();
  if (arguments.size() != count) {
    fail<TypeError>(signature->name, "it takes {} argument{} ({}), but got {}", count,
                    count == 1 ? "" : "s", listed(*signature), arguments.size());
  }
  Invocation call{std::move(signature), device, is_native, {}};
  call.arguments.reserve(count);
  for (std::size_t number = 0; number < count; ++number) {
    call.arguments.push_back(std::visit(Binder(call, number), arguments[number].value()));
  }
  return call;
}

}  // namespace omniarray::detail
