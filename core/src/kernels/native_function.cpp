#include <omniarray/native_function.hpp>

#include "kernels/native/native_code.hpp"
#include "kernels/submit.hpp"
#include "ops/complex/layout.hpp"
#include "runtime/memo.hpp"
#include "runtime/profiler.hpp"

namespace omniarray {
namespace detail {

class NativeProgram {
 public:
  explicit NativeProgram(NativeSource source) : source_(std::move(source)) {}

  /// With checks or without, as the setting is now.
  std::shared_ptr<const NativeCode> code() {
    const bool is_checked = is_checking();
    return builds_.get(is_checked ? "checked" : "plain",
                       [&] { return std::make_shared<const NativeCode>(source_, is_checked); });
  }

  const std::uint64_t number = profiler::next_kernel_number();

 private:
  NativeSource source_;
  Memo<const NativeCode> builds_;
};

namespace {

class NativeTask final : public Task {
 public:
  NativeTask(std::shared_ptr<const NativeCode> code, std::uint64_t number)
      : code_(std::move(code)), number_(number) {}

  void prepare(const Invocation& call) override {
    const std::vector<Parameter>& parameters = call.signature->parameters;
    descriptors_.reserve(std::ranges::count_if(parameters, is_descriptor));  // so that none moves
    for (std::size_t number = 0; number < parameters.size(); ++number) {
      const BoundArgument& argument = call.arguments[number];
      if (argument.region) {
        arguments_.push_back(from_region(*argument.region, is_descriptor(parameters[number])));
      } else if (argument.value.empty()) {
        arguments_.emplace_back();
      } else {
        // The call is this launch's own, so a function may change a number that it gets by
        // reference.
        auto* value = const_cast<std::uint64_t*>(argument.value.data());
        arguments_.push_back(
            {value, reinterpret_cast<std::byte*>(value), parameters[number].type.bytes, true});
      }
    }
  }

  std::optional<Scalar> run(const Invocation& call) override {
    profiler::Span span;
    std::optional<Scalar> result = code_->call({arguments_.data(), arguments_.size()});
    span.finish_kernel(call.signature->name, number_, call.device, call.output_bytes());
    return result;
  }

  static bool is_descriptor(const Parameter& parameter) {
    return parameter.type.kind == DataType::Kind::descriptor;
  }

 private:
  NativeArgument from_region(const Region& region, bool as_descriptor) {
    auto* start = reinterpret_cast<std::byte*>(region.buffer);
    NativeArgument argument{.is_written = region.is_written};
    if (start != nullptr) {
      const auto [low, high] = region.layout.bounds();
      argument.address = start + region.byte_offset();
      argument.low = start + low * region.item_size;
      argument.bytes = (high + 1 - low) * region.item_size;
    }
    if (as_descriptor) {
      descriptors_.push_back(region.holds_pairs
                                 ? describe(complex_layout(region.layout).value(),
                                            complex_type(*region.dtype), region.buffer, true)
                                 : describe(region.layout, *region.dtype, region.buffer, true));
      argument.address = &descriptors_.back();
    }
    return argument;
  }

  std::shared_ptr<const NativeCode> code_;
  std::uint64_t number_;
  std::vector<oa_array_descriptor> descriptors_;
  boost::container::small_vector<NativeArgument, 8> arguments_;
};

}  // namespace
}  // namespace detail

using namespace detail;

NativeFunction::NativeFunction(std::string source, std::string name, const NativeOptions& options) {
  if (options.language == Language::opencl_c) {
    fail<ValueError>(name,
                     "a native function is in C, C++ or Fortran; for OpenCL C use a GridKernel");
  }
  program_ = std::make_shared<NativeProgram>(NativeSource{
      options.language, std::move(source), std::move(name), options.options, options.file_name});
  program_->code();
}

Event NativeFunction::launch(const Arguments& arguments, const LaunchOptions& options) const {
  std::shared_ptr<const NativeCode> code = program_->code();
  const std::shared_ptr<const Signature> signature(code, &code->signature());
  Invocation call =
      bind(signature, arguments, device_for(signature->name, arguments, options), true);
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    if (call.arguments[number].region &&
        !NativeTask::is_descriptor(signature->parameters[number])) {
      call.require_contiguous(number);
    }
  }
  return submit(std::move(call), std::make_unique<NativeTask>(std::move(code), program_->number),
                options);
}

}  // namespace omniarray
