#include "ops/operands.hpp"

#include "ops/complex/functions.hpp"

namespace omniarray::detail {

DeviceState& common_device(std::string_view operation, Operands operands) {
  DeviceState* device = nullptr;
  for (const Operand& operand : operands) {
    if (operand.array() == nullptr) continue;
    DeviceState& own = operand.array()->view().device;
    if (device != nullptr) check_same_device(operation, *device, own);
    device = &own;
  }
  if (device == nullptr) fail<TypeError>(operation, "at least one operand must be an array");
  return *device;
}

DType common_type(DeviceState& device, Operands operands) {
  DType arrays = bool_;
  bool has_integer = false;
  bool has_real = false;
  bool has_complex = false;
  for (const Operand& operand : operands) {
    const DType own = own_type(operand);
    has_complex = has_complex || is_complex(own);
    if (operand.array() != nullptr) {
      arrays = result_type(arrays, part_type(own));
    } else {
      has_integer = has_integer || is_integer(own);
      has_real = has_real || is_inexact(own);
    }
  }
  if (arrays == float64 || (has_real && !is_floating(arrays)))
    arrays = Device(device).default_real();
  if (has_complex) return complex_type(arrays);
  return has_integer && arrays == bool_ ? int64 : arrays;
}

DType real_type(DeviceState& device, DType dtype) {
  if (is_complex(dtype)) return dtype;
  return result_type(dtype, float32) == float32 ? float32 : Device(device).default_real();
}

DType total_type(DType dtype) {
  return is_inexact(dtype) ? dtype : is_unsigned(dtype) ? uint64 : int64;
}

ValuePtr constant(std::string_view operation, DeviceState& device, const Scalar& scalar,
                  DType dtype, const Dims& shape) {
  check_real(operation, dtype);
  check_cast(operation, widest_type(scalar), dtype);
  if (!fits(scalar, dtype)) {
    fail<ValueError>(operation, "{} does not fit in {}", to_string(scalar), name(dtype));
  }
  return record(device, dtype, shape,
                {.kind = NodeKind::constant, .scalar = to_bits(scalar, dtype)});
}

Source converted(std::string_view operation, DeviceState& device, const Operand& operand,
                 DType dtype) {
  if (operand.array() != nullptr && !is_complex(dtype)) {
    const View& own = operand.array()->view();
    if (own.dtype == dtype) return {own.storage->value(), own.layout};
  }
  check_type(operation, device, dtype);
  check_real(operation, dtype);
  if (operand.array() == nullptr) return {constant(operation, device, operand.scalar(), dtype), {}};
  const View& view = operand.array()->view();
  check_cast(operation, view.dtype, dtype);
  if (is_complex(view.dtype)) return (operand != 0).view().source();
  // The cast comes before any broadcast that the view has, so that it stays as small as its input.
  Source distinct = view.source();
  for (int axis = 0; axis < view.layout.rank(); ++axis) {
    std::int64_t& extent = distinct.layout.shape[axis];
    if (view.layout.strides[axis] == 0 && extent > 1) extent = 1;
  }
  Source cast = whole(record_copy(distinct, dtype));
  return {std::move(cast.value), cast.layout.broadcast(view.layout.shape)};
}

Array known_indices(Array indices, std::int64_t bound) {
  indices.view().storage->value()->index_bound = bound;
  return indices;
}

namespace {

/// The shape that the operands broadcast to.
Dims shape_of(std::string_view operation, Operands operands) {
  Dims shape;
  for (const Operand& operand : operands) {
    if (operand.array() == nullptr) continue;
    const Dims& own = operand.array()->view().layout.shape;
    if (shape.empty()) {
      shape = own;
    } else if (own != shape) {
      shape = common_shape(operation, shape, own);
      check_shape(operation, shape);
    }
  }
  return shape;
}

}  // namespace

Array apply(std::string_view operation, oa_operation opcode, DType dtype, Operands operands) {
  DeviceState& device = common_device(operation, operands);
  if (!is_complex(dtype) && !abi::accepts(opcode, static_cast<int>(dtype))) {
    fail<TypeError>(operation, "it is not defined for {}", name(dtype));
  }
  const Dims shape = shape_of(operation, operands);
  if (is_complex(dtype)) return apply_complex(operation, opcode, dtype, operands);

  const auto result = static_cast<DType>(abi::result_type(opcode, static_cast<int>(dtype)));
  auto value = std::make_shared<Value>(device, result, shape);
  Node blank;  // braces would clear all the room for sources
  blank.kind = NodeKind::elementwise;
  blank.code = opcode;
  Node& node = value->node.emplace(std::move(blank));
  const bool selects = abi::operations.at(opcode).rule == OA_SELECT;
  for (const Operand& operand : operands) {
    const DType type = selects && node.sources.empty() ? bool_ : dtype;
    node.sources.push_back(converted(operation, device, operand, type));
    node.sources.back().layout.stretch(shape);
  }
  record(value);
  return make_array(std::move(value));
}

}  // namespace omniarray::detail
