#include "runtime/source_kernel.hpp"

#include <fmt/core.h>

#include "runtime/device_state.hpp"
#include "runtime/lifetime.hpp"
#include "runtime/memo.hpp"
#include "runtime/profiler.hpp"

namespace omniarray::detail {

std::shared_ptr<SourceKernel> SourceKernel::get(DeviceState& device, const oa_source& source) {
  const auto compile = [&] { return std::make_shared<SourceKernel>(device, source); };
  // Native text is not preprocessed, so it does not show the files that it includes.
  if (source.dialect == OA_DIALECT_NATIVE) return compile();
  const std::string key =
      fmt::format("{} {} {} {}", device.info().id, source.name, source.flags, source.text);
  return immortal<Memo<SourceKernel, 1024>>().get(key, compile);
}

SourceKernel::SourceKernel(DeviceState& device, const oa_source& source)
    : device_(device),
      name_(source.name),
      number_(profiler::next_kernel_number()),
      handle_(device.compile({OA_UNIT_SOURCE, &source})) {}

SourceKernel::~SourceKernel() { device_.release(handle_); }

void SourceKernel::launch(const oa_grid& grid, std::uint64_t output_bytes) {
  profiler::Span span(device_);
  device_.launch(handle_, grid);
  span.finish_kernel(name_, number_, device_, output_bytes);
}

}  // namespace omniarray::detail
