// The most that a source may ask of the front end. docs/opencl-c.md states the same numbers.
#pragma once

#include <cstddef>

namespace omniarray::detail::source_limits {

/// With its #include files, each counted whenever it is included.
inline constexpr std::size_t bytes = 16 << 20;
inline constexpr std::size_t includes = 10'000;
inline constexpr std::size_t include_depth = 200;
/// After preprocessing.
inline constexpr std::size_t tokens = 2'000'000;
/// Tokens handled while macros are expanded, those that are later dropped too.
inline constexpr std::size_t expansion = 4'000'000;
/// Of brackets, of macro calls in arguments, and of operators in a constant.
inline constexpr int nesting = 256;

}  // namespace omniarray::detail::source_limits
