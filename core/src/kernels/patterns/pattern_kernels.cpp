#include "kernels/patterns/pattern.hpp"

namespace omniarray {

using namespace detail;

ElementwiseKernel::ElementwiseKernel(std::string parameters, std::string body,
                                     const PatternOptions& options)
    : pattern_(std::make_shared<Pattern>(PatternText{.kind = PatternText::Kind::elementwise,
                                                     .options = options,
                                                     .parameters = std::move(parameters),
                                                     .store = std::move(body)},
                                         all_axes)) {}

Event ElementwiseKernel::launch(const Arguments& arguments, const LaunchOptions& options) const {
  return pattern_->launch(arguments, options).event;
}

ReductionKernel::ReductionKernel(const Reduction& definition, const PatternOptions& options)
    : pattern_(std::make_shared<Pattern>(PatternText{.kind = PatternText::Kind::reduction,
                                                     .options = options,
                                                     .parameters = definition.parameters,
                                                     .type = definition.type,
                                                     .neutral = definition.neutral,
                                                     .map = definition.map,
                                                     .combine = definition.reduce,
                                                     .finish = definition.finish,
                                                     .result_dtype = definition.dtype},
                                         definition.axes)) {}

ReductionKernel::Launched ReductionKernel::launch(const Arguments& arguments,
                                                  const LaunchOptions& options) const {
  return pattern_->launch(arguments, options);
}

ScanKernel::ScanKernel(const Scan& definition, const PatternOptions& options)
    : pattern_(std::make_shared<Pattern>(PatternText{.kind = PatternText::Kind::scan,
                                                     .options = options,
                                                     .parameters = definition.parameters,
                                                     .type = definition.type,
                                                     .neutral = definition.neutral,
                                                     .map = definition.map,
                                                     .segment_start = definition.segment_start,
                                                     .combine = definition.combine,
                                                     .store = definition.store,
                                                     .is_exclusive = definition.exclusive},
                                         definition.axis ? Axes(*definition.axis) : Axes())) {}

Event ScanKernel::launch(const Arguments& arguments, const LaunchOptions& options) const {
  return pattern_->launch(arguments, options).event;
}

}  // namespace omniarray
