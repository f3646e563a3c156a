#include "kernels.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

#include "embedded/bounds.cl.hpp"

namespace omniarray::cluster {
namespace {

/// Points x centres x columns, with up to eight starts counted: a smaller fit ends before the
/// kernels would be compiled, and a smaller start gains less than its extra launches cost.
constexpr double least_work = 4e8;

std::string c_type(DType dtype) {
  if (is_floating(dtype)) return dtype == float32 ? "float" : "double";
  constexpr std::array names{"char", "short", "int", "long"};
  return fmt::format("{}{}", name(dtype).starts_with("int") ? "" : "u",
                     names.at(std::countr_zero(static_cast<unsigned>(item_size(dtype)))));
}

Kernels compiled_for(const Dataset& data) {
  const KernelSource source(
      std::string(embedded::bounds_cl),
      {.options =
           fmt::format("-D COLUMNS={} -D STORED={} -D REAL={} -D WIDE={} -D EPSILON={}",
                       data.columns, c_type(data.kept().points.dtype()), c_type(data.real),
                       c_type(data.wide), data.real == float32 ? "FLT_EPSILON" : "DBL_EPSILON"),
       .file_name = "bounds.cl"});
  const FloatInfo info = finfo(data.real);
  const auto columns = static_cast<double>(data.columns);
  Kernels kernels{.try_candidates = source.kernel("try_candidates"),
                  .find_doubtful = source.kernel("find_doubtful"),
                  // Twice the error of two distances, whose squares have d + 2 roundings each.
                  .margin = (columns + 16) * info.eps,
                  // More than underflow can take, even on a device that flushes to zero.
                  .tiny = 4 * std::sqrt(columns * info.smallest_normal)};
  kernels.try_candidates.compile(data.device);
  kernels.find_doubtful.compile(data.device);
  return kernels;
}

bool pays(const Dataset& data, std::int64_t k, int restarts) {
  const double work = static_cast<double>(data.rows * data.columns) * static_cast<double>(k) *
                      std::min(restarts, 8);
  // On a GPU, threads that skip different centres wait for one another.
  return data.device.info().kind == DeviceKind::cpu && data.columns > short_row && k > 1 &&
         work >= least_work && can_compile(Language::opencl_c, data.device);
}

}  // namespace

std::optional<Kernels> kernels_for(Dataset& data, std::int64_t k, const KMeansOptions& options) {
  if (data.is_streamed || data.rows == 0) return std::nullopt;
  if (options.use_bounds ? !*options.use_bounds : !pays(data, k, options.restarts)) {
    return std::nullopt;
  }
  try {
    Kernels kernels = compiled_for(data);
    data.make_contiguous();
    return kernels;
  } catch (const Error&) {
    // As for built-in operations, a compiler that does not work costs only time.
    if (options.use_bounds) throw;
    return std::nullopt;
  }
}

}  // namespace omniarray::cluster
