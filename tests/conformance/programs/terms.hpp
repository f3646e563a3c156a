// The expressions of random programs. Each is built in the library, in the model and as text.
#pragma once

#include <random>
#include <string>

#include "support/layouts.hpp"

namespace omniarray::test {

/// What a family of random programs is made of.
struct Recipe {
  std::vector<Shape> shapes;  ///< a program makes all its new arrays in one of these
  std::vector<DType> dtypes = {int32, float32, int64, float64, uint8, int16};
  int depth = 2;      ///< of expressions
  bool folds = true;  ///< reductions, scans, take, scatter_add and concat
  bool reads = true;  ///< reads and evals before the end
  bool writes = true;
  int statements = 24;
};

struct Term {
  Twin value;
  std::string text;
  bool writable = true;

  [[nodiscard]] const Shape& shape() const { return value.model.shape(); }
  [[nodiscard]] DType dtype() const { return value.model.dtype(); }
  [[nodiscard]] int ndim() const { return value.model.ndim(); }
  [[nodiscard]] std::int64_t size() const { return value.model.size(); }
};

Term cast(const Term& x, DType dtype);

/// Draws expressions over the live variables. Floats stay whole, and are summed only where every
/// order gives the same result, so the model is exact.
class TermSource {
 public:
  TermSource(const Recipe& recipe, std::uint64_t seed);

  /// From 0 to `count` - 1. Not a standard distribution, whose stream differs between libraries.
  int below(std::int64_t count) { return static_cast<int>(random_() % count); }
  bool one_in(int count) { return below(count) == 0; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(std::ssize(choices))];
  }

  /// A new array of the program's shape.
  Term fresh() { return fresh(shape_); }
  Term variable() { return pick(variables); }
  /// `x` or a view of it.
  Term viewed(Term x);
  Term expression() { return expression(recipe_.depth); }
  /// An expression that starts from `x`.
  Term built_on(const Term& x) { return operation(x, recipe_.depth); }
  /// A view of `x` that broadcasts to `shape`, or a new array if it has none.
  Term fitted(Term x, const Shape& shape);
  /// Valid indices into an axis of this extent, with one axis.
  Term indices(std::int64_t extent);
  /// `x`, which has an axis or more, with something added at `keys`.
  Term scattered(Term x, const Term& keys);

  std::vector<Term> variables;

 private:
  Term fresh(const Shape& shape);
  Term expression(int depth);
  Term operation(const Term& x, int depth);
  Term elementwise(const Term& x, int depth);
  Term fold(const Term& x, int depth);
  Term reduced(const Term& x);
  Term indexed(const Term& x);
  Term permuted(const Term& x);
  Term reshaped(const Term& x);
  Slice window(std::int64_t extent, std::int64_t count);
  /// Whether a result may have this many elements.
  [[nodiscard]] bool affordable(std::int64_t size) const;

  const Recipe& recipe_;
  std::mt19937_64 random_;
  Shape shape_;
};

}  // namespace omniarray::test
