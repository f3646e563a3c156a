#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/reductions.hpp>
#include <utility>

#include "ops/complex/functions.hpp"
#include "ops/operands.hpp"
#include "ops/products.hpp"
#include "ops/reductions.hpp"

namespace omniarray {

using namespace detail;

namespace {

/// Reduces `x` as `dtype`. `if_empty` is the result over no elements, where there is one.
Array reduce(std::string_view operation, oa_combiner combiner, const Array& x, const Axes& axes,
             bool keepdims, DType dtype, std::optional<Scalar> if_empty = {}) {
  const View& view = x.view();
  const std::uint32_t chosen = checked_axes(operation, axes, x.ndim());
  Dims shape = view.layout.shape;
  std::int64_t count = 1;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if ((chosen >> axis & 1U) != 0) count *= std::exchange(shape[axis], 1);
  }
  if (count == 0 && !if_empty) {
    fail<ShapeError>(operation, "shape {} has no elements along the reduced axes",
                     to_string(view.layout.shape));
  }
  Node node{.kind = NodeKind::reduce,
            .code = static_cast<std::uint16_t>(combiner),
            .axes = chosen,
            .sources = {converted(operation, view.device, x, dtype)}};
  const bool gives_position = abi::has_position(combiner);
  Source result = whole(
      count == 0 ? constant(operation, view.device, *if_empty, dtype, shape)
                 : record(view.device, gives_position ? int64 : dtype, shape, std::move(node)));
  if (gives_position) result.value->index_bound = count;
  for (int axis = x.ndim() - 1; axis >= 0 && !keepdims; --axis) {
    if ((chosen >> axis & 1U) != 0) result.layout.erase_axis(axis);
  }
  return make_array(std::move(result));
}

/// Bools add as "or" and multiply as "and".
oa_combiner for_type(oa_combiner combiner, DType dtype) {
  if (dtype != bool_) return combiner;
  return combiner == OA_COMBINE_SUM ? OA_COMBINE_MAX : OA_COMBINE_MIN;
}

Array as_type(const Array& x, DType dtype) { return x.dtype() == dtype ? x : astype(x, dtype); }

Array total(std::string_view operation, oa_combiner combiner, const Array& x, const Axes& axes,
            bool keepdims, DType dtype) {
  check_type(operation, x.view().device, dtype);
  check_cast(operation, x.dtype(), dtype);
  if (combiner == OA_COMBINE_PRODUCT && is_inexact(dtype) && x.size() != 0) {
    const Array result = product_over(as_type(x, dtype), checked_axes(operation, axes, x.ndim()));
    return keepdims ? result : squeeze(result, axes);
  }
  if (is_complex(dtype)) {
    const auto part = [&](const Array& values, int if_empty) {
      return reduce(operation, combiner, values, axes, keepdims, part_type(dtype), if_empty);
    };
    return from_parts({part(real(x), combiner == OA_COMBINE_SUM ? 0 : 1), part(imag(x), 0)});
  }
  return reduce(operation, for_type(combiner, dtype), x, axes, keepdims, dtype,
                combiner == OA_COMBINE_SUM ? 0 : 1);
}

Axes one_or_all(std::optional<int> axis) { return axis ? Axes(*axis) : Axes(); }

/// The sum divided by the count less `correction`.
Array average(std::string_view operation, const Array& x, const Axes& axes, bool keepdims,
              double correction = 0) {
  const DType dtype = is_inexact(x.dtype()) ? x.dtype() : x.device().default_real();
  const Array sums = total(operation, OA_COMBINE_SUM, x, axes, keepdims, dtype);
  const std::int64_t count = x.size() / std::max<std::int64_t>(sums.size(), 1);
  return sums / std::max(static_cast<double>(count) - correction, 0.0);
}

Array scan(std::string_view operation, oa_combiner combiner, const Array& x,
           std::optional<int> axis, DType dtype) {
  if (!axis && x.ndim() != 1)
    fail<AxisError>(operation, "an array with {} axes needs an axis", x.ndim());
  const View& view = x.view();
  const int along = checked_axis(operation, axis.value_or(0), x.ndim());
  check_type(operation, view.device, dtype);
  check_cast(operation, x.dtype(), dtype);
  if (combiner == OA_COMBINE_PRODUCT && is_inexact(dtype)) {
    return x.size() == 0 ? astype(x, dtype) : running_product(as_type(x, dtype), along);
  }
  if (combiner == OA_COMBINE_SUM && is_complex(dtype)) {
    return on_each_part(as_type(x, dtype),
                        [&](const Array& part) { return scan_along(combiner, part, along); });
  }
  return scan_along(combiner, converted_array(operation, view.device, x, dtype), along);
}

/// The shape of one entry along an axis, which it keeps.
Shape entry_shape(const Array& x, int axis) {
  Shape shape = x.shape();
  shape[axis < 0 ? axis + x.ndim() : axis] = 1;
  return shape;
}

Array running_total(std::string_view operation, oa_combiner combiner, const Array& x,
                    std::optional<int> axis, const ScanOptions& options) {
  const DType dtype = options.dtype.value_or(total_type(x.dtype()));
  Array totals = scan(operation, for_type(combiner, dtype), x, axis, dtype);
  if (!options.include_initial) return totals;
  const int along = axis.value_or(0);
  const int initial = combiner == OA_COMBINE_SUM ? 0 : 1;
  return concat({full(entry_shape(x, along), initial, dtype, x.device()), totals}, along);
}

Array variance(std::string_view operation, const Array& x, const Axes& axes,
               const VarianceOptions& options) {
  const Array deviation = x - average(operation, x, axes, true);
  const Array squares =
      is_complex(x.dtype()) ? square(real(deviation)) + square(imag(deviation)) : square(deviation);
  return average(operation, squares, axes, options.keepdims, options.correction);
}

Array sum_of_products(std::string_view operation, const Array& a, const Array& b, int axis) {
  common_device(operation, {a, b});
  const Array left = moveaxis(a, checked_axis(operation, axis, a.ndim()), -1);
  const Array right = moveaxis(b, checked_axis(operation, axis, b.ndim()), -1);
  if (left.shape(-1) != right.shape(-1)) {
    fail<ShapeError>(operation, "shapes {} and {} differ along axis {}",
                     to_string(a.view().layout.shape), to_string(b.view().layout.shape), axis);
  }
  common_shape(operation, left.view().layout.shape, right.view().layout.shape);
  const Array products = left * right;
  return total(operation, OA_COMBINE_SUM, products, -1, false, products.dtype());
}

}  // namespace

Array detail::reduce_along(oa_combiner combiner, const Array& x, int axis) {
  return reduce("reduce", combiner, x, axis, true, x.dtype());
}

Array detail::scan_along(oa_combiner combiner, const Array& x, int axis) {
  const View& view = x.view();
  return make_array(record(view.device, view.dtype, view.layout.shape,
                           {.kind = NodeKind::scan,
                            .code = static_cast<std::uint16_t>(combiner),
                            .axes = 1U << axis,
                            .sources = {view.source()}}));
}

Array sum(const Array& x, const Axes& axes, SumOptions options) {
  return total(__func__, OA_COMBINE_SUM, x, axes, options.keepdims,
               options.dtype.value_or(total_type(x.dtype())));
}

Array prod(const Array& x, const Axes& axes, SumOptions options) {
  return total(__func__, OA_COMBINE_PRODUCT, x, axes, options.keepdims,
               options.dtype.value_or(total_type(x.dtype())));
}

Array any(const Array& x, const Axes& axes, ReduceOptions options) {
  return total(__func__, OA_COMBINE_SUM, x, axes, options.keepdims, bool_);
}

Array all(const Array& x, const Axes& axes, ReduceOptions options) {
  return total(__func__, OA_COMBINE_PRODUCT, x, axes, options.keepdims, bool_);
}

Array min(const Array& x, const Axes& axes, ReduceOptions options) {
  return reduce(__func__, OA_COMBINE_MIN, x, axes, options.keepdims, x.dtype());
}

Array max(const Array& x, const Axes& axes, ReduceOptions options) {
  return reduce(__func__, OA_COMBINE_MAX, x, axes, options.keepdims, x.dtype());
}

Array argmin(const Array& x, std::optional<int> axis, ReduceOptions options) {
  return reduce(__func__, OA_COMBINE_ARGMIN, x, one_or_all(axis), options.keepdims, x.dtype());
}

Array argmax(const Array& x, std::optional<int> axis, ReduceOptions options) {
  return reduce(__func__, OA_COMBINE_ARGMAX, x, one_or_all(axis), options.keepdims, x.dtype());
}

Array mean(const Array& x, const Axes& axes, ReduceOptions options) {
  return average(__func__, x, axes, options.keepdims);
}

Array var(const Array& x, const Axes& axes, VarianceOptions options) {
  return variance(__func__, x, axes, options);
}

Array std(const Array& x, const Axes& axes, VarianceOptions options) {
  return sqrt(variance(__func__, x, axes, options));
}

Array count_nonzero(const Array& x, const Axes& axes, ReduceOptions options) {
  const DType counter = x.size() <= INT32_MAX ? int32 : int64;
  return astype(total(__func__, OA_COMBINE_SUM, astype(x, bool_), axes, options.keepdims, counter),
                int64);
}

Array vecdot(const Array& a, const Array& b, int axis) {
  return sum_of_products(__func__, is_complex(a.dtype()) ? conj(a) : a, b, axis);
}

Array dot(const Array& a, const Array& b) {
  if (a.ndim() != 1 || b.ndim() != 1) {
    fail<ShapeError>(__func__, "shapes {} and {} must have one axis each; see vecdot",
                     to_string(a.view().layout.shape), to_string(b.view().layout.shape));
  }
  return sum_of_products(__func__, a, b, 0);
}

Array cumulative_sum(const Array& x, std::optional<int> axis, ScanOptions options) {
  return running_total(__func__, OA_COMBINE_SUM, x, axis, options);
}

Array cumulative_prod(const Array& x, std::optional<int> axis, ScanOptions options) {
  return running_total(__func__, OA_COMBINE_PRODUCT, x, axis, options);
}

Array cumulative_min(const Array& x, std::optional<int> axis) {
  return scan(__func__, OA_COMBINE_MIN, x, axis, x.dtype());
}

Array cumulative_max(const Array& x, std::optional<int> axis) {
  return scan(__func__, OA_COMBINE_MAX, x, axis, x.dtype());
}

Array diff(const Array& x, const DiffOptions& options) {
  const int axis = checked_axis(__func__, options.axis, x.ndim());
  if (options.n < 0) fail<ValueError>(__func__, "the order {} is negative", options.n);
  if (options.n == 0) return x.copy();
  std::vector<Array> parts;
  for (const std::optional<Array>& part : {options.prepend, std::optional(x), options.append}) {
    if (part)
      parts.push_back(part->ndim() == 0 ? broadcast_to(*part, entry_shape(x, axis)) : *part);
  }
  Array result = parts.size() == 1 ? x : joined(__func__, parts, axis);

  std::vector<Index> later(axis + 1, slice());
  std::vector<Index> earlier = later;
  later.back() = slice(1, none);
  earlier.back() = slice(0, -1);
  for (int n = 0; n < options.n && result.shape(axis) > 0; ++n) {
    result = result.dtype() == bool_ ? result.at(later) != result.at(earlier)
                                     : result.at(later) - result.at(earlier);
  }
  return result;
}

}  // namespace omniarray
