// The words through which a checked kernel learns its bounds, and says where it left them.
#pragma once

#include "kernels/invocation.hpp"
#include "kernels/source/translate.hpp"

namespace omniarray::detail {

class BoundsReport {
 public:
  /// `numbers` gives the call's argument for each parameter of the checked function, or OA_NONE.
  BoundsReport(const Invocation& call, std::vector<int> numbers, ReportFormat format);

  [[nodiscard]] oa_buffer* buffer() const { return words_.get(); }
  /// Waits for the kernel, and throws IndexError if it made an access out of bounds.
  void verify(const Invocation& call) const;

 private:
  [[nodiscard]] ReportFormat::Array culprit(const Invocation& call, std::int64_t word) const;

  std::vector<int> numbers_;
  ReportFormat format_;
  Buffer words_;
};

}  // namespace omniarray::detail
