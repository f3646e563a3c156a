#include "conformance/programs/terms.hpp"

namespace omniarray::test {

const std::vector<const Family*> whole_library = {
    &arithmetic, &arithmetic, &arithmetic, &common_folds, &creations, &maths,    &maths,
    &statistics, &gathers,    &joins,      &searches,     &sorts,     &products, &to_complex};

const std::vector<DType> every_dtype = {int32, float32, float32, float64, float64, int64, bool_,
                                        int8,  int16,   uint8,   uint16,  uint32,  uint64};

Model tabulated(DType dtype, const Shape& shape, const std::function<Real(std::int64_t)>& value) {
  std::vector<Real> values(element_count(shape));
  for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = value(i);
  return {dtype, shape, std::move(values)};
}

Model flattened(const Model& x) { return x.reshape({x.size()}); }

Term numbered(const Term& x) {
  return {tabulated(int64, x.shape(), [](std::int64_t i) { return i; }), x.code};
}

void TermSource::choose_shape() {
  shape_ = pick(recipe_.shapes);
  const Part part(*this);
  for (std::int64_t& extent : shape_)
    extent = std::min<std::int64_t>(extent, 1 + fixed(extent - 1));
}

void TermSource::check(DType dtype) const {
  require(std::ranges::count(recipe_.lacking, dtype) == 0);
}

void TermSource::check(const Shape& shape) const {
  constexpr int most_axes = 5;
  require(shape.size() <= most_axes &&
          element_count(shape) <= std::max<std::int64_t>(1000, 4 * element_count(shape_)));
}

Term TermSource::make(Model model, Code code) const {
  check(model.dtype());
  check(model.shape());
  return {std::move(model), std::move(code)};
}

DType TermSource::dtype() {
  const DType dtype = pick(recipe_.dtypes);
  return std::ranges::count(recipe_.lacking, dtype) == 0 ? dtype : int32;
}

int TermSource::axis(const Term& x) {
  require(x.ndim() > 0);
  return below(x.ndim());
}

Term TermSource::any_variable() {
  const Part part(*this);
  return variables.empty() ? fresh(shape_) : variables[among(labels)];
}

Term TermSource::real_valued(const Term& x) {
  const bool is_imaginary = one_in(2);  // always drawn, so that later choices keep their places
  return x.imaginary ? part_of(x, is_imaginary) : x;
}

Term TermSource::filling(const Shape& shape) { return broadcast(operand(shape), shape); }

Term TermSource::built_on(const Term& x) {
  const Part part(*this);
  const Family& family = *pick(recipe_.families);
  const Operation operation = pick(x.imaginary ? of_complex : family);
  const int depth = depth_++;
  Term result = x;
  try {
    result = operation(*this, x);
  } catch (const Unfit&) {
  }
  depth_ = depth;
  return result;
}

Term TermSource::any_expression() {
  const Part part(*this);
  if (below(4) == 0 || depth_ >= recipe_.depth) return viewed(any_variable());
  ++depth_;
  const Term x = any_expression();
  --depth_;
  const Term result = built_on(x);
  return one_in(3) ? viewed(result) : result;
}

}  // namespace omniarray::test
