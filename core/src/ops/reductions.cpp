#include <omniarray/elementwise.hpp>
#include <omniarray/reductions.hpp>
#include <utility>

#include "ops/operands.hpp"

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

DType total_type(const Array& x, std::optional<DType> asked) {
  return asked.value_or(is_floating(x.dtype())   ? x.dtype()
                        : is_unsigned(x.dtype()) ? uint64
                                                 : int64);
}

/// Bools add as "or" and multiply as "and".
oa_combiner for_type(oa_combiner combiner, DType dtype) {
  if (dtype != bool_) return combiner;
  return combiner == OA_COMBINE_SUM ? OA_COMBINE_MAX : OA_COMBINE_MIN;
}

Array total(std::string_view operation, oa_combiner combiner, const Array& x, const Axes& axes,
            bool keepdims, DType dtype) {
  return reduce(operation, for_type(combiner, dtype), x, axes, keepdims, dtype,
                combiner == OA_COMBINE_SUM ? 0 : 1);
}

Axes one_or_all(std::optional<int> axis) { return axis ? Axes(*axis) : Axes(); }

/// The sum divided by the count less `correction`.
Array average(std::string_view operation, const Array& x, const Axes& axes, bool keepdims,
              double correction = 0) {
  const DType dtype = is_floating(x.dtype()) ? x.dtype() : x.device().default_real();
  const Array sums = total(operation, OA_COMBINE_SUM, x, axes, keepdims, dtype);
  const std::int64_t count = x.size() / std::max<std::int64_t>(sums.size(), 1);
  return sums / std::max(static_cast<double>(count) - correction, 0.0);
}

Array scan(std::string_view operation, oa_combiner combiner, const Array& x,
           std::optional<int> axis, DType dtype) {
  if (!axis && x.ndim() != 1)
    fail<AxisError>(operation, "an array with {} axes needs an axis", x.ndim());
  const View& view = x.view();
  Node node{.kind = NodeKind::scan,
            .code = static_cast<std::uint16_t>(for_type(combiner, dtype)),
            .axes = 1U << checked_axis(operation, axis.value_or(0), x.ndim()),
            .sources = {converted(operation, view.device, x, dtype)}};
  return make_array(record(view.device, dtype, view.layout.shape, std::move(node)));
}

}  // namespace

Array sum(const Array& x, const Axes& axes, SumOptions options) {
  return total(__func__, OA_COMBINE_SUM, x, axes, options.keepdims, total_type(x, options.dtype));
}

Array prod(const Array& x, const Axes& axes, SumOptions options) {
  return total(__func__, OA_COMBINE_PRODUCT, x, axes, options.keepdims,
               total_type(x, options.dtype));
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
  const Array deviation = x - average(__func__, x, axes, true);
  return average(__func__, square(deviation), axes, options.keepdims, options.correction);
}

Array cumulative_sum(const Array& x, std::optional<int> axis, ScanOptions options) {
  return scan(__func__, OA_COMBINE_SUM, x, axis, total_type(x, options.dtype));
}

Array cumulative_prod(const Array& x, std::optional<int> axis, ScanOptions options) {
  return scan(__func__, OA_COMBINE_PRODUCT, x, axis, total_type(x, options.dtype));
}

}  // namespace omniarray
