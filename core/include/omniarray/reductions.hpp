// Reductions and scans. Floats give the same bits on every run on one device.
#pragma once

#include <omniarray/array.hpp>
#include <omniarray/axes.hpp>

namespace omniarray {

struct ReduceOptions {
  bool keepdims = false;  ///< leave the reduced axes in the result, with extent 1
};

struct SumOptions {
  bool keepdims = false;
  std::optional<DType> dtype = {};  ///< cast to this type first, and give it as the result
};

struct VarianceOptions {
  bool keepdims = false;
  double correction = 0;  ///< divide by the count less this: 1 for the sample variance
};

struct ScanOptions {
  std::optional<DType> dtype = {};  ///< as in SumOptions
  bool include_initial = false;     ///< start with the result of no elements, which adds an entry
};

struct DiffOptions {
  int axis = -1;
  int n = 1;  ///< how many times to take differences
  /// Joined to the ends of the axis first. An array with no axes stands for one entry.
  std::optional<Array> prepend = {};
  std::optional<Array> append = {};
};

/// Bools and signed integers give int64; unsigned integers give uint64. Reals are not combined in
/// sequence. A product overflows or vanishes only if the whole of it does.
OA_API Array sum(const Array& x, const Axes& axes = {}, SumOptions options = {});
OA_API Array prod(const Array& x, const Axes& axes = {}, SumOptions options = {});

/// Any NaN gives NaN. An empty reduced axis throws ShapeError.
OA_API Array min(const Array& x, const Axes& axes = {}, ReduceOptions options = {});
OA_API Array max(const Array& x, const Axes& axes = {}, ReduceOptions options = {});

/// The int64 position of the first NaN, or else of the first extreme value. Without an axis it
/// counts all elements in row-major order. An empty reduced axis throws ShapeError.
OA_API Array argmin(const Array& x, std::optional<int> axis = {}, ReduceOptions options = {});
OA_API Array argmax(const Array& x, std::optional<int> axis = {}, ReduceOptions options = {});

/// Whether any, or every, element is nonzero.
OA_API Array any(const Array& x, const Axes& axes = {}, ReduceOptions options = {});
OA_API Array all(const Array& x, const Axes& axes = {}, ReduceOptions options = {});

/// How many elements are nonzero, as int64.
OA_API Array count_nonzero(const Array& x, const Axes& axes = {}, ReduceOptions options = {});

/// Integers give the default real type. No elements give NaN.
OA_API Array mean(const Array& x, const Axes& axes = {}, ReduceOptions options = {});
OA_API Array var(const Array& x, const Axes& axes = {}, VarianceOptions options = {});
/// The square root of `var`. Call it as `oa::std`, since the bare name is also a namespace's.
OA_API Array std(const Array& x, const Axes& axes = {}, VarianceOptions options = {});

/// The sums of `conj(a) * b` along an axis of each, in the promoted type. The other axes broadcast.
OA_API Array vecdot(const Array& a, const Array& b, int axis = -1);
/// The sum of `a * b`, for two arrays that have one axis each.
OA_API Array dot(const Array& a, const Array& b);

/// Running sums and products, typed as in `sum`. Only an array with one axis may leave `axis` out.
OA_API Array cumulative_sum(const Array& x, std::optional<int> axis = {}, ScanOptions options = {});
OA_API Array cumulative_prod(const Array& x, std::optional<int> axis = {},
                             ScanOptions options = {});

/// The least and the greatest element so far, which is NaN from the first NaN on.
OA_API Array cumulative_min(const Array& x, std::optional<int> axis = {});
OA_API Array cumulative_max(const Array& x, std::optional<int> axis = {});

/// Each entry along an axis less the one before it. For bools, whether they differ.
OA_API Array diff(const Array& x, const DiffOptions& options = {});

}  // namespace omniarray
