// What the three pattern kernels point to.
#pragma once

#include "fusion/plan.hpp"
#include "kernels/patterns/code.hpp"
#include "kernels/source/translate.hpp"
#include "runtime/memo.hpp"

namespace omniarray::detail {

struct PatternRequest;

class Pattern {
 public:
  /// `axes` are those of a reduction or a scan. Throws CompileError.
  Pattern(PatternText text, Axes axes);

  /// Only a reduction has a result.
  ReductionKernel::Launched launch(const Arguments& arguments, const LaunchOptions& options);

 private:
  std::shared_ptr<const PatternCode> code(bool has_float64);
  [[nodiscard]] std::uint32_t combined_axes(const Dims& shape) const;
  std::shared_ptr<const Translation> translation(const PatternRequest& request);
  std::shared_ptr<const Plan> plan(const PatternRequest& request);

  PatternText text_;
  BuildOptions options_;
  Axes axes_;
  Memo<const PatternCode> codes_;
  Memo<const Translation> translations_;
  Memo<const Plan> plans_;
};

}  // namespace omniarray::detail
