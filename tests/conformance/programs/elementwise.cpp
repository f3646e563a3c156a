// The elementwise operations of random programs.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "conformance/programs/terms.hpp"
#include "support/functions.hpp"

namespace omniarray::test {
namespace {

/// An operand that is written as a plain number.
struct Number {
  int value;
  bool comes_first;
};

Term called(const TermSource& draw, const Function& f, const Term& a, const Term& b) {
  require(f.accepts(a.dtype(), b.dtype()));
  if (f.unary != nullptr) {
    return draw.make(f(a.model, a.model),
                     {fmt::format("{}({})", f.name, spelled(a)), [=, &f] { return f.unary(a()); }});
  }
  draw.check(promoted(a.dtype(), b.dtype()));
  draw.check(broadcast_shapes(a.shape(), b.shape()));
  return draw.make(f(a.model, b.model), {fmt::format("{}({}, {})", f.name, spelled(a), spelled(b)),
                                         [=, &f] { return f(a(), b()); }});
}

Term called(const TermSource& draw, const Function& f, const Term& a, Number b) {
  const Model scalar = Model::scalar(b.value, a.dtype());
  require(f.accepts(a.dtype(), scalar.dtype()));
  if (b.comes_first) {
    return draw.make(f(scalar, a.model), {fmt::format("{}({}, {})", f.name, b.value, spelled(a)),
                                          [=, &f] { return f(b.value, a()); }});
  }
  return draw.make(f(a.model, scalar), {fmt::format("{}({}, {})", f.name, spelled(a), b.value),
                                        [=, &f] { return f(a(), b.value); }});
}

Term copied(TermSource&, const Term& x) { return {x.model.copy(), OA_CODE(x().copy(), x)}; }

Term converted(TermSource& draw, const Term& x) {
  const DType dtype = draw.dtype();
  return {x.model.astype(dtype), OA_CODE(astype(x(), dtype), x, dtype)};
}

Term with_itself(TermSource& draw, const Term& x) {
  return combined(draw, draw.pick<const char*>({"negative", "abs"}), x, x);
}

Term with_number(TermSource& draw, const Term& x) {
  const char* name =
      draw.pick<const char*>({"add", "subtract", "multiply", "add", "remainder", "floor_divide"});
  return combined(draw, name, x, 1 + draw.below(9));
}

Term with_array(TermSource& draw, const Term& x) {
  const char* name = draw.pick<const char*>(
      {"add", "add", "subtract", "subtract", "subtract", "multiply", "maximum", "bitwise_xor"});
  const Term y = draw.operand(x.shape());
  if (!function(name).accepts(x.dtype(), y.dtype())) name = "add";
  return draw.one_in(3) ? combined(draw, name, y, x) : combined(draw, name, x, y);
}

/// Every row against a few others, as for the distances of k-means.
Term paired(TermSource& draw, const Term& x) {
  require(x.ndim() > 0);
  return combined(draw, "subtract", at(x, {slice(), newaxis}), at(x, {slice(0, 3)}));
}

Term selected(TermSource& draw, const Term& x) {
  const Term y = draw.operand(x.shape());
  const Term condition = mask(draw, x.shape());
  return draw.make(expected_where(condition.model, x.model, y.model),
                   OA_CODE(where(condition(), x(), y()), condition, x, y));
}

bool is_signless(Real value) { return value == 0 || std::isnan(value); }

/// Backends may differ in the sign of a zero or a NaN. This is the other one.
Model with_other_signs(const Model& x) {
  if (kind_of(x.dtype()) != Kind::real) return x;
  return tabulated(x.dtype(), x.shape(),
                   [&](std::int64_t i) { return is_signless(x[i]) ? -x[i] : x[i]; });
}

bool are_equal(const Model& a, const Model& b) {
  return std::ranges::equal(a.values(), b.values(), [](Real left, Real right) {
    return left == right || (std::isnan(left) && std::isnan(right));
  });
}

/// With 1 for each zero and NaN, if `result` would show their signs.
Term definite(const Term& x, const std::function<Model(const Model&)>& result) {
  if (!x.is_float() || std::ranges::none_of(x.model.values(), is_signless) ||
      are_equal(result(x.model), result(with_other_signs(x.model)))) {
    return x;
  }
  return {tabulated(x.dtype(), x.shape(),
                    [&](std::int64_t i) { return is_signless(x.model[i]) ? 1 : x.model[i]; }),
          OA_CODE(where(abs(x()) > 0, x(), 1), x)};
}

/// Into the range in which most real functions are defined and vary.
Term fraction(const Term& x) {
  const Model scale = Model::scalar(0.015625, x.dtype());
  return {function("multiply")(x.model, scale), OA_CODE(multiply(x(), 0.015625), x)};
}

Term any_function(TermSource& draw, const Term& x) {
  const Function& f = functions()[draw.below(std::ssize(functions()))];
  const bool is_real = f.typing == Typing::real;
  Term a = f.accepts(x.dtype(), x.dtype()) ? x : cast(x, int32);
  if (is_real && draw.below(4) != 0) a = fraction(a.is_float() ? a : cast(a, float32));

  Term result = a;
  if (f.unary != nullptr) {
    a = definite(a, [&](const Model& m) { return f(m, m); });
    result = called(draw, f, a, a);
    if (f.name == "real") result = {a.model, result.code, a.writable};  // a view
  } else if (draw.one_in(3)) {
    const Number b = {1 + draw.below(9), draw.one_in(2)};
    const Model scalar = Model::scalar(b.value, a.dtype());
    a = definite(a, [&](const Model& m) { return b.comes_first ? f(scalar, m) : f(m, scalar); });
    result = called(draw, f, a, b);
  } else {
    Term b = draw.operand(x.shape());
    if (!f.accepts(a.dtype(), b.dtype())) b = cast(b, a.dtype());
    b = definite(b, [&](const Model& m) { return f(a.model, m); });
    a = definite(a, [&](const Model& m) { return f(m, b.model); });
    result = called(draw, f, a, b);
  }
  // A device need not round a quotient or a root correctly.
  const Tolerance tolerance = f.tolerance(result.dtype());
  const bool is_exact =
      !result.is_float() ||
      (tolerance.ulps == 0 && !is_real && f.typing != Typing::quotient && f.name != "reciprocal");
  return is_exact ? result : rounded(draw, result, tolerance.ulps + 3, tolerance.absolute);
}

Term clipped(TermSource& draw, const Term& x) {
  const Term low = cast(draw.operand(x.shape()), x.dtype());
  const int high = draw.below(50);
  const Model raised = function("maximum")(x.model, low.model);
  return draw.make(function("minimum")(raised, Model::scalar(high, x.dtype())),
                   OA_CODE(clip(x(), low(), high), x, low, high));
}

Term by_sign(TermSource& draw, const Term& x) {
  const Term criterion = draw.operand(x.shape());
  const int other = draw.below(100);
  const Model is_positive =
      function("greater")(criterion.model, Model::scalar(0, criterion.dtype()));
  return draw.make(expected_where(is_positive, x.model, Model::scalar(other, x.dtype())),
                   OA_CODE(if_positive(criterion(), x(), other), criterion, x, other));
}

Term multiplied_and_added(TermSource& draw, const Term& x) {
  const auto small = [&](const Term& term) { return cast(bounded(draw, term, 1000), float32); };
  const Term a = small(x);
  const Term b = small(draw.operand(x.shape()));
  const Term c = small(draw.operand(x.shape()));
  return {function("add")(function("multiply")(a.model, b.model), c.model),
          OA_CODE(fma(a(), b(), c()), a, b, c)};
}

Term scaled(TermSource& draw, const Term& x) {
  const Term a = x.is_float() ? x : cast(x, float32);
  const Term exponent = combined(draw, "remainder", cast(draw.operand(x.shape()), int32), 4);
  const Model factor = function("exp2")(exponent.model, exponent.model).astype(a.dtype());
  return {function("multiply")(a.model, factor), OA_CODE(ldexp(a(), exponent()), a, exponent)};
}

/// On fractions below a half, none of which is at a pole or a cut.
Term in_half_turns(TermSource& draw, const Term& x) {
  constexpr Real pi = std::numbers::pi_v<Real>;
  const Term a = fraction(cast(bounded(draw, x, 30), float32));
  const auto term = [&](Real (*value)(Real), Code code) {
    return Term{tabulated(float32, a.shape(), [&](std::int64_t i) { return value(a.model[i]); }),
                std::move(code)};
  };
  const Term result = draw.pick<Term>(
      {term([](Real y) { return std::sin(pi * y); }, OA_CODE(sinpi(a()), a)),
       term([](Real y) { return std::cos(pi * y); }, OA_CODE(cospi(a()), a)),
       term([](Real y) { return std::tan(pi * y); }, OA_CODE(tanpi(a()), a)),
       term([](Real y) { return std::asin(y) / pi; }, OA_CODE(asinpi(a()), a)),
       term([](Real y) { return std::acos(y) / pi; }, OA_CODE(acospi(a()), a)),
       term([](Real y) { return std::atan(y) / pi; }, OA_CODE(atanpi(a()), a)),
       term([](Real y) { return std::atan(y / 2) / pi; }, OA_CODE(atan2pi(a(), 2), a))});
  return rounded(draw, result, 16);
}

Term taken_apart(TermSource& draw, const Term& x) {
  const Term a = fraction(cast(bounded(draw, x, 1000), float32));
  const auto term = [&](DType dtype, Real (*value)(Real), Code code) {
    return Term{tabulated(dtype, a.shape(), [&](std::int64_t i) { return value(a.model[i]); }),
                std::move(code)};
  };
  return draw.pick<Term>(
      {term(
           float32, [](Real y) { return std::trunc(y); }, OA_CODE(modf(a()).whole, a)),
       term(
           float32, [](Real y) { return std::logb(y); }, OA_CODE(logb(a()), a)),
       term(
           int32, [](Real y) -> Real { return y == 0 ? INT32_MIN : std::logb(y); },
           OA_CODE(ilogb(a()), a)),
       term(
           int32, [](Real y) { return y == 0 ? 0 : std::logb(y) + 1; },
           OA_CODE(frexp(a()).exponent, a))});
}

}  // namespace

const Family arithmetic = {copied,     with_number, with_number, with_array,
                           with_array, with_array,  with_array,  with_array,
                           converted,  with_itself, paired,      selected};

const Family maths = {any_function,         any_function, any_function,  any_function, any_function,
                      any_function,         any_function, any_function,  clipped,      by_sign,
                      multiplied_and_added, scaled,       in_half_turns, taken_apart};

Term cast(const Term& x, DType dtype) {
  if (x.dtype() == dtype) return x;
  return {x.model.astype(dtype), OA_CODE(astype(x(), dtype), x, dtype)};
}

Term combined(const TermSource& draw, const char* name, const Term& a, const Term& b) {
  return called(draw, function(name), a, b);
}

Term combined(const TermSource& draw, const char* name, const Term& a, int b) {
  return called(draw, function(name), a, Number{b, false});
}

Term bounded(const TermSource& draw, const Term& x, int bound) {
  const auto is_within = [&](Real value) { return std::fabs(value) < bound; };
  if (std::ranges::all_of(x.model.values(), is_within)) return x;
  return combined(draw, "remainder", cast(x, int32), bound);
}

Term mask(TermSource& draw, const Shape& shape) {
  const Term a = broadcast(draw.fitted(draw.viewed(draw.variable()), shape), shape);
  const Term b = draw.fitted(draw.viewed(draw.variable()), shape);
  return draw.one_in(2) ? combined(draw, "less", a, cast(b, a.dtype()))
                        : combined(draw, "greater", a, draw.below(20));
}

Term rounded(TermSource& draw, const Term& x, double ulps, double absolute) {
  const Function& whole = function(draw.pick<const char*>({"floor", "ceil", "trunc", "round"}));
  // The offset keeps results such as 0, 1 and 1/2 away from where the rounding steps.
  const Code shifted = OA_CODE(clip(8 * x() + 0.317, -999, 999), x);
  const Real error = (ulps + 4) * (x.dtype() == float32 ? 0x1p-23L : 0x1p-52L);
  const Model values = tabulated(x.dtype(), x.shape(), [&](std::int64_t i) {
    const Real value = 8 * x.model[i] + 0.317L;
    if (std::isnan(value)) return value;
    const Real margin = std::isinf(value) ? 0 : error * (std::fabs(value) + 1) + 8 * absolute;
    const auto result = [&](Real y) {
      return whole.value(std::clamp<Real>(y, -999, 999), 0, float64);
    };
    require(result(value - margin) == result(value + margin));
    return result(value);
  });
  const Term input = {values, shifted};
  return called(draw, whole, input, input);
}

}  // namespace omniarray::test
