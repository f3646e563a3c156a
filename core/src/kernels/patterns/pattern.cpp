#include "kernels/patterns/pattern.hpp"

#include <cctype>
#include <omniarray/creation.hpp>

#include "kernels/bounds_report.hpp"
#include "kernels/patterns/program.hpp"
#include "kernels/patterns/space.hpp"
#include "kernels/submit.hpp"

namespace omniarray::detail {
namespace {

using Kind = PatternText::Kind;

constexpr std::size_t max_name_length = 128;

class PatternTask final : public Task {
 public:
  PatternTask(std::shared_ptr<const PatternCode> code, std::shared_ptr<const Plan> plan,
              std::int64_t count, ReportFormat format)
      : code_(std::move(code)), plan_(std::move(plan)), count_(count), format_(std::move(format)) {}

  void prepare(const Invocation& call) override {
    for (const Binding& binding : plan_->bindings) {
      if (binding.role != Binding::Role::error_words) {
        const std::optional<Region>& region = call.arguments[binding.number].region;
        buffers_.push_back(region ? region->buffer : nullptr);
        continue;
      }
      reports_.emplace_back(
          call, arguments_of(binding.number == 0 ? code_->map : code_->store, call), format_);
      buffers_.push_back(reports_.back().buffer());
    }
    List<oa_scalar> words;
    for (const BoundArgument& argument : call.arguments) {
      for (const std::uint64_t word : argument.value) words.push_back(word);
    }
    words.push_back(count_);
    for (const int word : plan_->scalars) scalars_.push_back(words[word]);
  }

  std::optional<Scalar> run(const Invocation& call) override {
    plan_->kernel->launch({.struct_size = sizeof(oa_launch),
                           .buffers = buffers_.data(),
                           .extents = plan_->extents.data(),
                           .offsets = plan_->offsets.data(),
                           .strides = plan_->strides.data(),
                           .scalars = scalars_.data()},
                          call.output_bytes());
    return {};
  }

  void verify(const Invocation& call) override {
    for (const BoundsReport& report : reports_) report.verify(call);
  }

 private:
  template <class T>
  using List = boost::container::small_vector<T, 8>;

  /// The argument behind each pointer of a stage's function, in the places of all its parameters.
  static std::vector<int> arguments_of(const Stage& stage, const Invocation& call) {
    std::size_t values = std::ranges::count(
        std::array{stage.takes_total, stage.takes_position, stage.takes_count}, true);
    for (const int number : stage.values)
      values += std::max<std::size_t>(call.arguments[number].value.size(), 1);
    std::vector<int> numbers(values, OA_NONE);
    numbers.insert(numbers.end(), stage.tables.begin(), stage.tables.end());
    return numbers;
  }

  std::shared_ptr<const PatternCode> code_;
  std::shared_ptr<const Plan> plan_;
  std::int64_t count_;
  ReportFormat format_;
  List<oa_buffer*> buffers_;
  List<oa_scalar> scalars_;
  std::vector<BoundsReport> reports_;
};

/// A new array for a reduction's result, which becomes the call's last argument.
Array add_result(const PatternCode& code, Invocation& call, const Dims& shape,
                 std::uint32_t reduced) {
  const DType dtype = code.with_result->parameters.back().type.dtype;
  check_type(call.signature->name, call.device, dtype);
  Shape kept;
  for (int axis = 0; axis < rank_of(shape); ++axis) {
    if ((reduced >> axis & 1U) == 0) kept.push_back(shape[axis]);
  }
  Array result = zeros(kept, dtype, Device(call.device));
  Layout layout = result.view().layout;
  for (int axis = 0; axis < rank_of(shape); ++axis) {
    if ((reduced >> axis & 1U) != 0) layout.insert_axis(axis);
  }
  call.signature = code.with_result;
  call.arguments.push_back(
      {.region = Region{.storage = result.view().storage,
                        .layout = std::move(layout),
                        .item_size = static_cast<std::size_t>(item_size(dtype)),
                        .dtype = dtype,
                        .is_read = false,
                        .is_written = true}});
  return result;
}

/// The same memory, for a parameter that only reads it.
Argument as_input(const Argument& argument) {
  Argument::Value value = argument.value();
  if (auto* array = std::get_if<ArrayArgument>(&value)) array->intent.reset();
  if (auto* memory = std::get_if<HostMemory>(&value)) memory->intent = Intent::in;
  return Argument(std::move(value));
}

PatternText with_checked_name(PatternText text) {
  std::string& name = text.options.name;
  constexpr std::array defaults{"ElementwiseKernel", "ReductionKernel", "ScanKernel"};
  const char* fallback = defaults.at(static_cast<std::size_t>(text.kind));
  if (name.empty()) name = fallback;
  const auto is_letter = [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '_');
  };
  if (name.size() > max_name_length || !std::ranges::all_of(name, is_letter)) {
    fail<ValueError>(fallback, "a name has up to {} letters, digits and underscores, unlike '{}'",
                     max_name_length, name);
  }
  return text;
}

}  // namespace

Pattern::Pattern(PatternText text, Axes axes)
    : text_(with_checked_name(std::move(text))),
      options_(text_.options.options),
      axes_(std::move(axes)) {
  code(true);
}

std::shared_ptr<const PatternCode> Pattern::code(bool has_float64) {
  return codes_.get(has_float64 ? "+" : "-", [&] {
    return std::make_shared<const PatternCode>(text_, Snippets(text_, options_, has_float64));
  });
}

std::uint32_t Pattern::combined_axes(const Dims& shape) const {
  if (text_.kind == Kind::elementwise) return 0;
  if (text_.kind == Kind::scan && !axes_.list && shape.size() > 1) {
    fail<AxisError>(text_.options.name, "a scan of shape {} needs an axis", to_string(shape));
  }
  return checked_axes(text_.options.name, axes_, rank_of(shape));
}

std::shared_ptr<const Translation> Pattern::translation(const PatternRequest& request) {
  DeviceState& device = request.call.device;
  return translations_.get(device.info().id + (request.is_checked ? '+' : '-'), [&] {
    const Target target =
        target_for(text_.options.name, device, request.code.entries, request.is_checked);
    return std::make_shared<const Translation>(translate(*request.code.module, options_, target));
  });
}

std::shared_ptr<const Plan> Pattern::plan(const PatternRequest& request) {
  DeviceState& device = request.call.device;
  boost::container::small_vector<std::int64_t, 32> key{
      reinterpret_cast<std::intptr_t>(&device), request.is_checked ? 1 : 0, rank_of(request.shape)};
  for (const std::int64_t extent : request.shape) key.push_back(extent);
  for (std::size_t number = 0; number < request.code.usages.size(); ++number) {
    const std::optional<Region>& region = request.call.arguments[number].region;
    key.push_back(region && region->bytes() != 0 ? static_cast<std::int64_t>(region->byte_offset())
                                                 : 0);
    if (request.code.usages[number].reach != Reach::element) continue;
    for (const std::int64_t stride : region->layout.strides) key.push_back(stride);
  }
  return plans_.get({reinterpret_cast<const char*>(key.data()), key.size() * sizeof key[0]}, [&] {
    return std::make_shared<const Plan>(plan_pattern(request, translation(request)->text));
  });
}

ReductionKernel::Launched Pattern::launch(const Arguments& arguments,
                                          const LaunchOptions& options) {
  DeviceState& device = device_for(text_.options.name, arguments, options);
  const std::shared_ptr<const PatternCode> functions = code(Device(device).supports(float64));
  const bool is_in_place =
      text_.kind == Kind::scan && text_.parameters.empty() && arguments.size() == 1;
  Invocation call = is_in_place
                        ? bind(functions->signature, {as_input(arguments[0]), arguments[0]}, device)
                        : bind(functions->signature, arguments, device);
  const Dims shape = arrange(*functions, call);
  const std::uint32_t axes = combined_axes(shape);
  ReductionKernel::Launched launched;
  if (text_.kind == Kind::reduction) launched.result = add_result(*functions, call, shape, axes);
  const std::int64_t outputs =
      text_.kind == Kind::reduction ? launched.result.size() : product(shape);
  if (outputs == 0) return launched;

  const PatternRequest request{text_, *functions, call, shape, axes, is_checking()};
  auto task = std::make_unique<PatternTask>(
      functions, plan(request), product(shape),
      request.is_checked ? translation(request)->report : ReportFormat());
  const bool has_value = text_.kind == Kind::reduction && outputs == 1;
  launched.event =
      submit(std::move(call), std::move(task), options, has_value ? &launched.result : nullptr);
  return launched;
}

}  // namespace omniarray::detail
