// The rows of elementwise functions, and of those about types.
#include <cmath>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/float_parts.hpp>
#include <omniarray/half_turns.hpp>
#include <omniarray/type_info.hpp>

#include "dynamic/table.hpp"
#include "ops/operands.hpp"
#include "ops/update.hpp"

namespace omniarray::dynamic {
namespace {

using TypeSource = Either<DType, Array>;
using Bound = const std::optional<Operand>&;

DType type_of(const TypeSource& source) {
  return source.holds<Array>() ? source.as<Array>().dtype() : source.as<DType>();
}

DType promoted(const Rest<Either<DType, Array, Scalar>>& items) {
  std::optional<DType> dtype;
  for (const auto& item : items) {
    if (item.holds<Scalar>()) continue;
    const DType own = type_of({item.field});
    dtype = dtype ? result_type(*dtype, own) : own;
  }
  if (!dtype) throw TypeError("result_type: at least one argument must be an array or a dtype");
  for (const auto& item : items) {
    if (!item.holds<Scalar>()) continue;
    const Array sample = empty({0}, dtype);
    dtype = detail::common_type(sample.view().device, {sample, item.as<Scalar>()});
  }
  return *dtype;
}

bool is_of_kind(DType dtype, const Either<DType, std::string>& kind) {
  if (kind.holds<DType>()) return dtype == kind.as<DType>();
  const int number = choose("isdtype", "kind", kind.as<std::string>(),
                            {"bool", "signed integer", "unsigned integer", "integral",
                             "real floating", "complex floating", "numeric"});
  return isdtype(dtype, static_cast<DTypeKind>(number));
}

Array clipped(In x, Bound low, Bound high) {
  const bool is_real = is_floating(x.dtype());
  const Scalar least = is_real ? Scalar(-INFINITY) : x.dtype() == bool_ ? Scalar(false) : INT64_MIN;
  const Scalar most = is_real ? Scalar(INFINITY) : x.dtype() == bool_ ? Scalar(true) : UINT64_MAX;
  return clip(x, low.value_or(least), high.value_or(most));
}

/// An infinity over a finite number is infinite in the standard, and NaN in NumPy.
Array floor_quotient(const Operand& a, const Operand& b) {
  Array quotient = floor_divide(a, b);
  return is_floating(quotient.dtype()) ? where(isnan(quotient), a / b, quotient) : quotient;
}

void add_type_functions(Table& table) {
  table.add("result_type(*arrays_and_dtypes)", promoted);
  table.add(
      "can_cast(from_, to, /)",
      +[](const TypeSource& from, DType to) { return can_cast(type_of(from), to); });
  using Kinds = std::vector<Either<DType, std::string>>;
  table.add(
      "isdtype(dtype, kind)", +[](DType dtype, const Either<DType, std::string, Kinds>& kind) {
        if (!kind.holds<List>()) return is_of_kind(dtype, {kind.field});
        return std::ranges::count_if(kind.as<Kinds>(),
                                     [&](const auto& one) { return is_of_kind(dtype, one); }) != 0;
      });
  table.add(
      "finfo(type, /)",
      +[](const TypeSource& source) {
        const auto [bits, eps, max, min, smallest] = finfo(type_of(source));
        return List{Scalar(bits), Scalar(eps),      Scalar(max),
                    Scalar(min),  Scalar(smallest), part_type(type_of(source))};
      },
      "FloatInfo");
  table.add(
      "iinfo(type, /)",
      +[](const TypeSource& source) {
        const auto [bits, max, min] = iinfo(type_of(source));
        return List{Scalar(bits), Scalar(max), Scalar(min), type_of(source)};
      },
      "IntegerInfo");
  table.add(
      "astype(x, dtype, /, *, copy=True, device=None)",
      +[](In x, DType dtype, bool copy, MaybeDevice device) {
        // The cast runs on whichever side has the type.
        const Device target = device.value_or(x.device());
        const Array moved = target.supports(x.dtype()) ? x.to(target) : x;
        return (copy || dtype != x.dtype() ? astype(moved, dtype) : moved).to(target);
      });
}

}  // namespace

void add_elementwise(Table& table) {
#define OA_1(name) table.add(#name "(x, /)", static_cast<Function::Unary>(omniarray::name));
#define OA_2(name) table.add(#name "(x1, x2, /)", static_cast<Function::Binary>(omniarray::name));
  // clang-format off
  OA_1(abs) OA_1(acos) OA_1(acosh) OA_1(acospi) OA_1(angle) OA_1(asin) OA_1(asinh) OA_1(asinpi)
  OA_1(atan) OA_1(atanh) OA_1(atanpi) OA_1(bitwise_invert) OA_1(cbrt) OA_1(ceil) OA_1(conj)
  OA_1(cos) OA_1(cosh) OA_1(cospi) OA_1(erf) OA_1(erfc) OA_1(exp) OA_1(exp10) OA_1(exp2)
  OA_1(expm1) OA_1(floor) OA_1(ilogb) OA_1(imag) OA_1(isfinite) OA_1(isinf) OA_1(isnan)
  OA_1(lgamma) OA_1(log) OA_1(log10) OA_1(log1p) OA_1(log2) OA_1(logb) OA_1(logical_not)
  OA_1(negative) OA_1(positive) OA_1(real) OA_1(reciprocal) OA_1(round) OA_1(rsqrt) OA_1(sign)
  OA_1(signbit) OA_1(sin) OA_1(sinh) OA_1(sinpi) OA_1(sqrt) OA_1(square) OA_1(tan) OA_1(tanh)
  OA_1(tanpi) OA_1(tgamma) OA_1(trunc)

  OA_2(add) OA_2(atan2) OA_2(atan2pi) OA_2(bitwise_and) OA_2(bitwise_left_shift) OA_2(bitwise_or)
  OA_2(bitwise_right_shift) OA_2(bitwise_xor) OA_2(copysign) OA_2(divide) OA_2(equal)
  OA_2(fmod) OA_2(greater) OA_2(greater_equal) OA_2(hypot) OA_2(less)
  OA_2(less_equal) OA_2(logaddexp) OA_2(logical_and) OA_2(logical_or) OA_2(logical_xor)
  OA_2(make_complex) OA_2(maximum) OA_2(minimum) OA_2(multiply) OA_2(nextafter) OA_2(not_equal)
  OA_2(pow) OA_2(remainder) OA_2(subtract)
  // clang-format on
#undef OA_1
#undef OA_2

                                                  table.add(
                                                      "update(target, result, /)",
                                                      +[](In target, In result) {
                                                        detail::check_update("update in place",
                                                                             target, result);
                                                        if (result.shape() != target.shape())
                                                          throw ShapeError(
                                                              "update in place: the result does "
                                                              "not have the shape of the target");
                                                        target.assign(result);
                                                      });
  table.add("floor_divide(x1, x2, /)", floor_quotient);
  table.add("fma(x1, x2, x3, /)", omniarray::fma);
  table.add("ldexp(x, exponent, /)", omniarray::ldexp);
  table.add("where(condition, x1, x2, /)", where);
  table.add("if_positive(criterion, x1, x2, /)", if_positive);
  table.add("clip(x, /, min=None, max=None)", clipped);
  table.add(
      "frexp(x, /)",
      +[](In x) {
        const auto [mantissa, exponent] = omniarray::frexp(x);
        return List{mantissa, exponent};
      },
      "MantissaAndExponent");
  table.add(
      "modf(x, /)",
      +[](In x) {
        const auto [fraction, whole] = omniarray::modf(x);
        return List{fraction, whole};
      },
      "FractionAndWhole");
  add_type_functions(table);
}

}  // namespace omniarray::dynamic
