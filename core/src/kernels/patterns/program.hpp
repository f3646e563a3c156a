// A pattern as a program: the loads and stores of a built-in operation, round calls to its stages.
#pragma once

#include "fusion/plan.hpp"
#include "kernels/invocation.hpp"
#include "kernels/patterns/code.hpp"

namespace omniarray::detail {

struct PatternRequest {
  const PatternText& text;
  const PatternCode& code;
  const Invocation& call;  ///< arranged
  const Dims& shape;
  std::uint32_t combined_axes;  ///< bit n: axis n
  bool is_checked;
};

/// In the plan, an input or an output is named by its argument's number. Error words are those of
/// the map (0) or the store (1). Scalars number the words of all the arguments' values in turn, and
/// then the count of elements.
Plan plan_pattern(const PatternRequest& request, std::string source);

}  // namespace omniarray::detail
