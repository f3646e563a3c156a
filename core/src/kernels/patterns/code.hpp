// A pattern's snippets as the functions that a program calls.
#pragma once

#include "kernels/patterns/interface.hpp"
#include "kernels/source/module.hpp"

namespace omniarray::detail {

/// A function that sees the kernel's parameters, which these lists name by number. It takes the
/// running total if it has one, then `values`, `i` and `n`, then a pointer for each of `tables`.
struct Stage {
  std::string function;  ///< empty if the pattern has no such stage
  bool takes_total = false;
  std::vector<int> values;  ///< numbers and elements. Any other value is passed as 64-bit words.
  bool takes_position = false;
  bool takes_count = false;
  std::vector<int> tables;
  /// The elements that it gives. Several come as a struct, with a getter for each.
  std::vector<int> outputs;
};

/// The names that generated functions have besides those of the stages.
namespace pattern_names {
inline constexpr const char* total = "oa_pattern_total";
inline constexpr const char* outputs = "oa_pattern_outputs";
inline constexpr const char* getter = "oa_pattern_output";  ///< followed by its number
inline constexpr const char* neutral = "oa_pattern_neutral";
inline constexpr const char* combine = "oa_pattern_combine";
inline constexpr const char* finish = "oa_pattern_finish";
}  // namespace pattern_names

struct PatternCode : PatternInterface {
  /// Throws CompileError.
  PatternCode(const PatternText& text, const Snippets& snippets);

  /// For a reduction: the signature, followed by its result.
  std::shared_ptr<const Signature> with_result;
  Stage map;
  Stage store;
  DataType total;
  std::optional<Module> module;
  std::vector<std::string> entries;
};

}  // namespace omniarray::detail
