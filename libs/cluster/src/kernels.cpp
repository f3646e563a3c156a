#include "kernels.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "embedded/bounds.cl.hpp"

namespace omniarray::cluster {
namespace {

/// The fused kernel gives each point a vector lane, which suits shorter rows better.
constexpr std::int64_t least_columns = 32;
/// Points x centres x columns x starts. A smaller fit ends before the kernels would be compiled.
constexpr double least_work = 4e8;

std::string c_type(DType dtype) {
  if (is_floating(dtype)) return dtype == float32 ? "float" : "double";
  constexpr std::array names{"char", "short", "int", "long"};
  return fmt::format("{}{}", name(dtype).starts_with("int") ? "" : "u",
                     names.at(std::countr_zero(static_cast<unsigned>(item_size(dtype)))));
}

GridKernel compiled(const Dataset& data, std::string_view kernel_name, DType sum_type) {
  const DType stored = data.kept().points.dtype();
  const KernelSource source(
      std::string(embedded::bounds_cl),
      {.options =
           fmt::format("-D STORED={} -D REAL={} -D SUM={} -D EPSILON={}",
                       c_type(data.device.supports(stored) ? stored : data.real), c_type(data.real),
                       c_type(sum_type), data.real == float32 ? "FLT_EPSILON" : "DBL_EPSILON"),
       .file_name = "bounds.cl"});
  GridKernel kernel = source.kernel(kernel_name);
  kernel.compile(data.device);
  return kernel;
}

bool pays(const Dataset& data, std::int64_t k, int restarts) {
  const double work =
      static_cast<double>(data.rows * data.columns) * static_cast<double>(k) * restarts;
  // On a GPU, threads that skip different centres wait for one another.
  return data.device.info().kind == DeviceKind::cpu && data.columns >= least_columns && k > 1 &&
         work >= least_work && can_compile(Language::opencl_c, data.device);
}

}  // namespace

std::optional<Kernels> kernels_for(Dataset& data, std::int64_t k, const KMeansOptions& options) {
  if (data.is_streamed || data.rows == 0) return std::nullopt;
  if (options.use_bounds ? !*options.use_bounds : !pays(data, k, options.restarts)) {
    return std::nullopt;
  }
  try {
    Kernels kernels{.try_candidates = compiled(data, "try_candidates", data.wide),
                    .find_doubtful = compiled(data, "find_doubtful", data.real)};
    data.make_contiguous();
    return kernels;
  } catch (const Error&) {
    // As for built-in operations, a compiler that does not work costs only time.
    if (options.use_bounds) throw;
    return std::nullopt;
  }
}

}  // namespace omniarray::cluster
