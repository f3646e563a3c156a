// OpenCL C's types and built-in functions in C++17, for text in OA_DIALECT_CPP. It includes no
// header, and g++, clang++ and NVRTC all compile it.
//
// Before the prelude, a backend that runs a grid defines the global `struct oa_item`, with the
// const members
//
//   unsigned long global_id(unsigned d), local_id(d), group_id(d), global_size(d), local_size(d),
//                 num_groups(d), global_offset(d)       for any d, as OpenCL defines them
//   unsigned work_dim()
//   void barrier()
//
// and may define, for all text:
//
//   OA_CL_SHARED          the storage class of a kernel's __local variables; by default
//                         __shared__ under NVRTC, and `static thread_local` elsewhere
//   OA_CL_LANE(item)      a long below 2^14 that counts the work-items of a loop to be vectorised;
//                         only if no buffer is over 2^31 - 2^21 bytes
//   OA_CL_MATH(name, S)   the function for a maths name such as `sin`, for S of f32 or f64
//
// The text puts all that it declares in the namespace `oa_cl`. A grid's has an inline function
// `void oa_entry(const oa_item&, oa_parameter_0, oa_parameter_1, ...)`, and those typedefs. A
// program's functions take no oa_item.
#pragma once

#include <string>
#include <string_view>

namespace omniarray::sdk {

/// The parts of the prelude that `text` needs, followed by `text`.
std::string with_prelude(std::string_view text);

}  // namespace omniarray::sdk
