// Promotion and broadcasting: from a user's operands to a node's sources.
#pragma once

#include <initializer_list>

#include "ops/view.hpp"

namespace omniarray::detail {

using Operands = std::initializer_list<Operand>;

/// The device of the arrays among the operands.
DeviceState& common_device(std::string_view operation, Operands operands);

/// The type that NumPy 2 promotes the operands to, as far as the device has it.
DType common_type(DeviceState& device, Operands operands);

/// The type in which real functions of `dtype` are computed.
DType real_type(DeviceState& device, DType dtype);

/// The type in which elements of `dtype` are summed.
DType total_type(DType dtype);

/// A pending value whose elements are all `scalar`.
ValuePtr constant(std::string_view operation, DeviceState& device, const Scalar& scalar,
                  DType dtype, const Dims& shape = {});

/// The operand in `dtype`, which is not complex, in its own shape.
Source converted(std::string_view operation, DeviceState& device, const Operand& operand,
                 DType dtype);

/// What `concat` does.
Array joined(std::string_view operation, const std::vector<Array>& arrays, int axis);

/// Notes that a new int64 result lies in [0, bound), so that it is not checked as an index.
Array known_indices(Array indices, std::int64_t bound);

/// A row of the operation table, computed in `dtype`, with operands cast and broadcast.
Array apply(std::string_view operation, oa_operation opcode, DType dtype, Operands operands);

}  // namespace omniarray::detail
