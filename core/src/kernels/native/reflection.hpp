// What a compiled native function says of itself.
#pragma once

#include "kernels/native/glue/oa_glue.h"
#include "kernels/native/native_code.hpp"

namespace omniarray::detail {

/// Throws CompileError for a parameter or a result that cannot be passed.
Signature signature_of(const oa_glue& glue, const std::string& function);

/// Throws if an argument does not suit a Fortran array of assumed shape, or a descriptor that is
/// not passed by pointer. A Signature only says that these are descriptors.
void check_assumed_shapes(const oa_glue& glue, const Signature& signature,
                          std::span<const NativeArgument> arguments);

/// The value whose bytes a function returned.
std::optional<Scalar> result_from(const DataType& type, std::uint64_t bytes);

}  // namespace omniarray::detail
