// The text that NVRTC gets for a user's kernel.
#pragma once

#include <omniarray/abi/source.h>

#include "compiler.hpp"

namespace omniarray::cuda {

/// What a kernel in OA_DIALECT_CPP is compiled anew for; see grid.cuh.
struct GridVariant {
  bool general = false;
  /// If not 0, the kernel uses few enough registers for a block of this many threads.
  std::uint64_t threads = 0;

  auto operator<=>(const GridVariant&) const = default;
};

/// A copy of an oa_source.
struct GridSource {
  explicit GridSource(const oa_source& source);

  [[nodiscard]] Build build(const GridVariant& variant) const;

  std::string name;
  std::string text;
  std::uint32_t flags;
  bool is_native;
  bool prints;
  std::vector<oa_parameter> parameters;
  std::vector<std::string> options;
  std::string definitions;  ///< the -D options of a native unit, as directives
};

}  // namespace omniarray::cuda
