// The complex numbers of random programs, whose parts are whole.
#include <cmath>

#include "conformance/programs/terms.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"

namespace omniarray::test {
namespace {

using Complex = std::complex<Real>;

Term complex_term(const TermSource& draw, Model re, Model im, Code code) {
  Term z = draw.make(std::move(re), std::move(code));
  z.imaginary = std::move(im);
  return z;
}

Model imaginary_of(const Term& z) {
  return z.imaginary.value_or(Model::filled(z.dtype(), z.shape(), 0));
}

/// A linear operation, which treats the parts alike.
Term on_each_part(const TermSource& draw, const Term& z,
                  const std::function<Model(const Model&)>& f, Code code) {
  return complex_term(draw, f(z.model), f(*z.imaginary), std::move(code));
}

/// Products of such numbers are exact, with or without a fused multiply-add.
void require_small(const Term& z) {
  for (const Model& part : {z.model, imaginary_of(z)}) {
    require(std::ranges::all_of(part.values(), [](Real value) { return std::fabs(value) < 2000; }));
  }
}

/// Real or complex.
Term other_operand(TermSource& draw, const Shape& shape) {
  return draw.fitted(draw.any_expression(), shape);
}

Term paired_up(TermSource& draw, const Term& x) {
  const DType part = draw.pick<DType>({float32, float64});
  draw.check(part);
  const Term re = cast(x, part);
  const Term im = cast(draw.operand(x.shape()), part);
  return complex_term(draw, re.model.copy(), im.model.broadcast_to(x.shape()).copy(),
                      OA_CODE(make_complex(re(), im()), re, im));
}

Term widened(TermSource& draw, const Term& x) {
  const DType part = draw.pick<DType>({float32, float64});
  const DType dtype = complex_of(part);
  return complex_term(draw, x.model.astype(part), imaginary_of(x).astype(part),
                      OA_CODE(astype(x(), dtype), x, dtype));
}

Term mirrored(TermSource& draw, const Term& z) {
  const auto negated = [](const Model& part) { return function("negative")(part, part); };
  if (draw.one_in(2)) return on_each_part(draw, z, negated, OA_CODE(negative(z()), z));
  return complex_term(draw, z.model.copy(), negated(*z.imaginary), OA_CODE(conj(z()), z));
}

Term added(TermSource& draw, const Term& z) {
  const Term w = other_operand(draw, z.shape());
  const bool subtracts = draw.one_in(2);
  const Function& f = function(subtracts ? "subtract" : "add");
  return complex_term(draw, f(w.model, z.model), f(imaginary_of(w), *z.imaginary),
                      subtracts ? OA_CODE(subtract(w(), z()), w, z) : OA_CODE(add(w(), z()), w, z));
}

/// The product that `times` makes of real operands, for complex ones.
Term product(const TermSource& draw, const Term& z, const Term& w,
             const std::function<Model(const Model&, const Model&)>& times, Code code) {
  require_small(z);
  require_small(w);
  const Model b = imaginary_of(w);
  return complex_term(draw, function("subtract")(times(z.model, w.model), times(*z.imaginary, b)),
                      function("add")(times(z.model, b), times(*z.imaginary, w.model)),
                      std::move(code));
}

Term multiplied(TermSource& draw, const Term& z) {
  const Term w = other_operand(draw, z.shape());
  return product(draw, z, w, function("multiply"), OA_CODE(multiply(z(), w()), z, w));
}

Term times_matrix(TermSource& draw, const Term& z) {
  require(z.ndim() > 0);
  const Shape shape = {z.shape().back(), draw.pick<int>({2, 33})};
  draw.check(shape);
  const Term w = broadcast(other_operand(draw, shape), shape);
  require(w.dtype() == z.dtype());
  return product(draw, z, w, matrix_product, OA_CODE(matmul(z(), w()), z, w));
}

Term summed(TermSource& draw, const Term& z) {
  const int axis = draw.axis(z);
  require(sums_exactly(z.model) && sums_exactly(*z.imaginary));
  if (draw.one_in(2)) {
    const auto scan = [&](const Model& part) { return expected_cumulative_sum(part, axis); };
    return on_each_part(draw, z, scan, OA_CODE(cumulative_sum(z(), axis), z, axis));
  }
  const auto total = [&](const Model& part) { return reduction("sum")(part, axis); };
  return on_each_part(draw, z, total, OA_CODE(sum(z(), axis), z, axis));
}

Term merged(TermSource& draw, const Term& z) {
  const Term w = broadcast(other_operand(draw, z.shape()), z.shape());
  if (draw.one_in(2)) {
    const int axis = draw.axis(z);
    return complex_term(draw, expected_concat(z.model, w.model, axis),
                        expected_concat(*z.imaginary, imaginary_of(w), axis),
                        OA_CODE(concat({z(), w()}, axis), z, w, axis));
  }
  const Term condition = mask(draw, z.shape());
  return complex_term(draw, expected_where(condition.model, z.model, w.model),
                      expected_where(condition.model, *z.imaginary, imaginary_of(w)),
                      OA_CODE(where(condition(), z(), w()), condition, z, w));
}

Term gathered(TermSource& draw, const Term& z) {
  return elements_at(z, draw.pick(gathers)(draw, numbered(z)));
}

Term compared(TermSource& draw, const Term& z) {
  const Term w = other_operand(draw, z.shape());
  draw.check(promoted(z.dtype(), w.dtype()));
  const Function& equals = function("equal");
  return {function("logical_and")(equals(z.model, w.model), equals(*z.imaginary, imaginary_of(w))),
          OA_CODE(equal(z(), w()), z, w)};
}

/// The offset keeps the argument off the axes, where the cuts are.
Term measured(TermSource& draw, const Term& z) {
  require_small(z);
  const Code inside = OA_CODE((z() + std::complex(0.5, 0.5)) / 1024, z);
  const Term w = {z.model, inside};
  const auto term = [&](Real (*value)(Complex), Code code) {
    const auto element = [&](std::int64_t i) {
      return 16 * value(Complex(z.model[i] + 0.5L, (*z.imaginary)[i] + 0.5L) / 1024.0L);
    };
    const Term unscaled = {z.model, std::move(code)};
    return Term{tabulated(z.dtype(), z.shape(), element),
                OA_CODE(multiply(unscaled(), 16), unscaled)};
  };
  const Term result = draw.pick<Term>(
      {term([](Complex v) { return std::abs(v); }, OA_CODE(abs(w()), w)),
       term([](Complex v) { return std::arg(v); }, OA_CODE(angle(w()), w)),
       term([](Complex v) { return std::exp(v).imag(); }, OA_CODE(imag(exp(w())), w)),
       term([](Complex v) { return std::log(v).real(); }, OA_CODE(real(log(w())), w)),
       term([](Complex v) { return std::sqrt(v).imag(); }, OA_CODE(imag(sqrt(w())), w)),
       term([](Complex v) { return std::sin(v).real(); }, OA_CODE(real(sin(w())), w)),
       term([](Complex v) { return (v / (v + 4.0L)).imag(); }, OA_CODE(imag(w() / (w() + 4)), w))});
  // The bounds of complex functions are on the size of the whole result.
  return rounded(draw, result, 16, 2e-4);
}

}  // namespace

const Family to_complex = {widened, paired_up, paired_up};

const Family of_complex = {mirrored,   widened,      added,    added,   multiplied,
                           multiplied, times_matrix, summed,   summed,  merged,
                           gathered,   gathered,     compared, measured};

Term part_of(const Term& z, bool is_imaginary) {
  if (is_imaginary) return {*z.imaginary, OA_CODE(imag(z()), z), z.writable};
  return {z.model, OA_CODE(real(z()), z), z.writable};
}

}  // namespace omniarray::test
