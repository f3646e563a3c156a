// One row for each function of the library. comparison/functions.py has the peers' form of each.
#pragma once

#include <string_view>

#include "inputs.hpp"

namespace bench {

/// What a call gives: arrays, or a fact about them as a number.
struct Result {
  Result(oa::Array array) : arrays{std::move(array)} {}
  Result(std::vector<oa::Array> list) : arrays(std::move(list)) {}
  Result(std::initializer_list<oa::Array> list) : arrays(list) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Result(T value) : number(static_cast<double>(value)) {}

  /// Returns once the arrays are complete.
  void wait() const {
    if (arrays.size() > 1) oa::eval(arrays);
    if (!arrays.empty()) arrays.back().wait();
  }

  std::vector<oa::Array> arrays;
  double number = 0;
};

struct FunctionRow {
  /// The function's. Another use of the same function adds a dot and a word: `sum.rows`.
  std::string_view name;
  /// Those that take different paths.
  std::vector<oa::DType> dtypes;
  Result (*call)(const Inputs& in, Scratch& own);
};

std::vector<FunctionRow> elementwise_rows();
std::vector<FunctionRow> structure_rows();

namespace types {
using Types = std::vector<oa::DType>;
inline const Types single = {oa::float32};
inline const Types reals = {oa::float32, oa::float64};
inline const Types numbers = {oa::float32, oa::float64, oa::int32};
inline const Types ints = {oa::int32};
inline const Types all_ints = {oa::int32, oa::int64};
inline const Types bools = {oa::bool_};
inline const Types bits = {oa::int32, oa::bool_};
inline const Types complex = {oa::complex64};
inline const Types complexes = {oa::complex64, oa::complex128};
inline const Types truths = {oa::float32, oa::bool_};

inline Types operator+(Types a, const Types& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}
}  // namespace types

}  // namespace bench

/// A row whose call is statements that return a Result.
#define OA_STEPS(name, dtypes, ...)                                                                \
  {                                                                                                \
    name, dtypes, []([[maybe_unused]] const Inputs& in, [[maybe_unused]] Scratch& own) -> Result { \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }
/// A row whose call is an expression.
#define OA_ROW(name, dtypes, ...) OA_STEPS(name, dtypes, return __VA_ARGS__)
/// A row whose call writes to `own.x`.
#define OA_WRITE(name, dtypes, ...) OA_STEPS(name, dtypes, __VA_ARGS__; return own.x)
/// A row for a plain call.
#define OA_CALL(function, dtypes, ...) OA_ROW(#function, dtypes, oa::function(__VA_ARGS__))
