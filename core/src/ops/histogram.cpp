#include <cmath>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/histogram.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/extremes.hpp"
#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

namespace {

void check_weights(std::string_view operation, const Array& x,
                   const std::optional<Array>& weights) {
  if (!weights) return;
  common_device(operation, {x, *weights});
  check_real(operation, weights->dtype());
  if (weights->shape() == x.shape()) return;
  fail<ShapeError>(operation, "weights of shape {} do not match shape {}",
                   to_string(weights->view().layout.shape), to_string(x.view().layout.shape));
}

/// `keys` is a new int64 result in [0, bins). Weights are summed in `weight_type`.
Array count_keys(const Array& keys, std::int64_t bins, const std::optional<Array>& weights,
                 DType weight_type) {
  const Array totals = zeros({bins}, weights ? weight_type : int64, keys.device());
  known_indices(keys, bins);
  return weights ? scatter_add(totals, keys, reshape(*weights, {keys.size()}))
                 : scatter_add(totals, keys, 1);
}

/// Counts each element into its `bin`, which is in [0, bins) where `is_inside` holds.
Array count_bins(const Array& bin, const Array& is_inside, std::int64_t bins,
                 const std::optional<Array>& weights) {
  // One more bin collects what is left out.
  const DType weight_type = weights ? total_type(weights->dtype()) : int64;
  return count_keys(where(is_inside, bin, bins), bins + 1, weights, weight_type)[slice(0, bins)];
}

std::pair<double, double> outer_edges(const Array& x, const HistogramOptions& options) {
  const auto [low, high] = options.range   ? *options.range
                           : x.size() == 0 ? std::pair(0.0, 1.0)
                                           : extremes<double>(x);
  if (!std::isfinite(high - low) || low > high) {
    fail<ValueError>("histogram", "the range [{}, {}] must be finite and in order", low, high);
  }
  return low == high ? std::pair(low - 0.5, high + 0.5) : std::pair(low, high);
}

}  // namespace

Array bincount(const Array& x, const BincountOptions& options) {
  check_real(__func__, x.dtype());
  if (is_floating(x.dtype())) {
    fail<TypeError>(__func__, "it counts integers, not {}; see histogram", name(x.dtype()));
  }
  if (x.ndim() != 1) {
    fail<ShapeError>(__func__, "shape {} must have one axis", to_string(x.view().layout.shape));
  }
  check_weights(__func__, x, options.weights);
  check_shape(__func__, {options.minlength});
  std::int64_t bins = options.minlength;
  if (x.size() != 0) {
    const auto [least, greatest] = extremes<double>(x);
    if (least < 0 || greatest >= 0x1p53) {
      fail<ValueError>(__func__, "there is no bin for {}", least < 0 ? least : greatest);
    }
    bins = std::max(bins, static_cast<std::int64_t>(greatest) + 1);
  }
  const Array keys = make_array(record_copy(x.view().source(), int64));
  return count_keys(keys, bins, options.weights, x.device().default_real());
}

Histogram histogram(const Array& x, std::int64_t bins, const HistogramOptions& options) {
  const abi::DefaultFloatMode mode;
  check_real(__func__, x.dtype());
  if (bins < 1) fail<ValueError>(__func__, "there must be a bin or more, not {}", bins);
  check_shape(__func__, {bins});
  check_weights(__func__, x, options.weights);
  const auto [low, high] = outer_edges(x, options);
  const DType dtype = is_floating(x.dtype()) ? x.dtype() : x.device().default_real();
  const Array edges = linspace(low, high, bins + 1, {.dtype = dtype, .device = x.device()});
  const Array lower = edges[slice(0, -1)];
  const Array upper = edges[slice(1, none)];
  eval(edges);
  if (!all(lower < upper).item<bool>()) {
    fail<ValueError>(__func__, "{} has no {} distinct bins in [{}, {}]", name(dtype), bins, low,
                     high);
  }

  // Arithmetic finds the bin or its neighbour, and the edges decide.
  const Array values = astype(reshape(x, {x.size()}), dtype);
  const Array scaled = (astype(values, x.device().default_real()) - low) / (high - low) * bins;
  const Array guess = known_indices(clip(astype(scaled, int64), 0, bins - 1), bins);
  const Array bin =
      minimum(guess - (values < take(lower, guess)) + (values >= take(upper, guess)), bins - 1);
  return {count_bins(bin, (values >= low) & (values <= high), bins, options.weights), edges};
}

Histogram histogram(const Array& x, const Array& edges, const HistogramOptions& options) {
  check_real(__func__, common_type(common_device(__func__, {x, edges}), {x, edges}));
  check_weights(__func__, x, options.weights);
  if (options.range) fail<ValueError>(__func__, "give either edges or a range, not both");
  if (edges.ndim() != 1 || edges.size() < 2) {
    fail<ShapeError>(__func__, "the edges must be two or more on one axis, not shape {}",
                     to_string(edges.view().layout.shape));
  }
  eval(edges);
  const Array lower = edges[slice(0, -1)];
  if (!all(lower <= edges[slice(1, none)]).item<bool>()) {
    fail<ValueError>(__func__, "the edges must not descend, nor be NaN");
  }
  const Array values = reshape(x, {x.size()});
  const Array bin = searchsorted(lower, values, Side::right) - 1;
  const Array is_inside = (values >= edges[0]) & (values <= edges[-1]);
  return {count_bins(bin, is_inside, lower.size(), options.weights), edges.copy()};
}

}  // namespace omniarray
