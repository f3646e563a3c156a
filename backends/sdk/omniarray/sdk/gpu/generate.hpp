// The source of one variant of a program.
#pragma once

#include <omniarray/abi/source.h>

#include <omniarray/sdk/gpu/arguments.hpp>
#include <string>

namespace omniarray::sdk::gpu {

/// The one kernel in each source.
inline constexpr const char* entry_point = "oa_kernel";

struct Source {
  std::string name;  ///< for people: the program's name and the schedule's
  std::string text;  ///< to follow a dialect, which defines what kernels/common.h lists
  int group_size;
  bool has_user_code;
};

/// `dialect` is that of the program's user code, if it has any.
Source generate(const Analysis& analysis, const Arguments& arguments, const Variant& variant,
                oa_dialect dialect);

}  // namespace omniarray::sdk::gpu
