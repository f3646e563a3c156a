#include <numeric>

#include "kernels/bounds_report.hpp"
#include "kernels/grid.hpp"
#include "kernels/grid_source.hpp"
#include "kernels/submit.hpp"
#include "runtime/files.hpp"

namespace omniarray {

using namespace detail;

namespace {

class GridTask final : public Task {
 public:
  GridTask(std::shared_ptr<const GridBuild> build, const oa_grid& grid)
      : build_(std::move(build)), grid_(grid) {}

  void prepare(const Invocation& call) override {
    if (build_->report.words == 0) return;
    std::vector<int> numbers(call.arguments.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    report_.emplace(call, std::move(numbers), build_->report);
  }

  std::optional<Scalar> run(const Invocation& call) override {
    boost::container::small_vector<oa_argument, 16> arguments;
    for (const BoundArgument& argument : call.arguments) {
      arguments.push_back({.bytes = argument.local_bytes, .value = argument.value.data()});
      if (!argument.region || argument.region->buffer == nullptr) continue;
      arguments.back().buffer = argument.region->buffer;
      arguments.back().bytes = argument.region->bytes();
      arguments.back().offset = argument.region->byte_offset();
    }
    if (report_) arguments.push_back({.buffer = report_->buffer()});
    grid_.arguments = arguments.data();
    build_->kernel->launch(grid_, call.output_bytes());
    return {};
  }

  void verify(const Invocation& call) override {
    if (report_) report_->verify(call);
  }

 private:
  std::shared_ptr<const GridBuild> build_;
  oa_grid grid_;
  std::optional<BoundsReport> report_;
};

std::string listed(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

GridKernel only_kernel(const KernelSource& source) {
  const std::vector<std::string> names = source.kernel_names();
  if (names.size() != 1) {
    fail<ValueError>("GridKernel",
                     "the source has several kernels ({}); choose one through a KernelSource",
                     listed(names));
  }
  return source.kernel(names.front());
}

}  // namespace

GridKernel::GridKernel(std::string source, const SourceOptions& options)
    : GridKernel(only_kernel(KernelSource(std::move(source), options))) {}

void GridKernel::compile(std::optional<Device> device) const {
  source_->build(name_, device_or_default(device), is_checking());
}

Event GridKernel::launch(const Grid& grid, const Arguments& arguments,
                         const LaunchOptions& options) const {
  DeviceState& device = device_for(name_, arguments, options);
  std::shared_ptr<const GridBuild> build = source_->build(name_, device, is_checking());
  Invocation call = bind(build->signature, arguments, device);
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    if (call.arguments[number].region) call.require_contiguous(number);
  }
  const std::optional<oa_grid> checked = checked_grid(build->function, grid);
  if (!checked) return {};
  return submit(std::move(call), std::make_unique<GridTask>(std::move(build), *checked), options);
}

KernelSource::KernelSource(std::string source, const SourceOptions& options)
    : source_(std::make_shared<GridSource>(std::move(source), options)) {}

KernelSource KernelSource::from_file(const std::filesystem::path& path, SourceOptions options) {
  std::optional<std::string> text = read_file(path);
  if (!text) fail<ValueError>("KernelSource", "cannot read the file '{}'", path.string());
  options.file_name = path.string();
  return KernelSource(std::move(*text), options);
}

std::vector<std::string> KernelSource::kernel_names() const { return source_->kernel_names(); }

GridKernel KernelSource::kernel(std::string_view name) const {
  const std::vector<std::string>& names = source_->kernel_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    fail<ValueError>("KernelSource", "there is no kernel '{}', only {}", name, listed(names));
  }
  source_->check_signature(*found);
  return {source_, *found};
}

}  // namespace omniarray
