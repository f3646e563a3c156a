// Drawing the expressions of random programs.
#pragma once

#include "conformance/programs/choices.hpp"
#include "conformance/programs/code.hpp"

namespace omniarray::test {

class TermSource;

/// Makes something of `x`, and draws any other operands that it needs.
using Operation = Term (*)(TermSource& draw, const Term& x);
/// An entry that is repeated is more likely. The first is the simplest.
using Family = std::vector<Operation>;

/// The few operations that make up most programs, and then the rest of the library.
extern const Family arithmetic, common_folds;
extern const Family creations, maths, statistics, gathers, joins, searches, sorts, products;
/// Those that make complex numbers of real ones, and those that take them.
extern const Family to_complex, of_complex;

/// What a kind of random program is made of.
struct Recipe {
  std::vector<Shape> shapes;  ///< a program makes most of its new arrays in one of these
  std::vector<DType> dtypes = {int32, float32, int64, float64, uint8, int16};  ///< of new arrays
  std::vector<const Family*> families = {&arithmetic, &arithmetic, &common_folds};
  int depth = 2;      ///< of expressions
  bool reads = true;  ///< reads and evals before the end
  bool writes = true;
  bool fuses = true;      ///< if not, each variable is computed as it is bound
  bool wraps = false;     ///< arrays in host memory that the program changes too
  bool launches = false;  ///< writes by a custom kernel
  int statements = 24;
  std::vector<DType> lacking;  ///< types that nothing may have

  [[nodiscard]] bool has(const Family& family) const {
    return std::ranges::count(families, &family) != 0;
  }
};

extern const std::vector<const Family*> whole_library;
extern const std::vector<DType> every_dtype;

/// Thrown to leave out an operation or a statement that does not suit its operands.
struct Unfit {};

inline void require(bool condition) {
  if (!condition) throw Unfit();
}

/// The model is exact, because floats that are finite stay whole: they are summed only where every
/// order gives one result, and rounded straight after a function that has a tolerance.
class TermSource : public Chooser {
 public:
  template <class Start>
  TermSource(const Recipe& recipe, Start start) : Chooser(std::move(start)), recipe_(recipe) {
    choose_shape();
  }

  /// These throw Unfit if the device lacks the type, or the program cannot afford the size.
  void check(DType dtype) const;
  void check(const Shape& shape) const;
  [[nodiscard]] Term make(Model model, Code code) const;

  [[nodiscard]] const Shape& shape() const { return shape_; }
  DType dtype();
  int axis(const Term& x);

  /// A new array.
  Term fresh(const Shape& shape);
  /// Only these two give complex numbers. The others take a part of one.
  Term any_variable();
  Term any_expression();
  Term variable() { return real_valued(any_variable()); }
  Term expression() { return real_valued(any_expression()); }
  Term real_valued(const Term& x);
  /// `x` or a view of it.
  Term viewed(Term x);
  /// A view of `x` that broadcasts to `shape`, or a new array if it has none.
  Term fitted(Term x, const Shape& shape);
  /// An expression that broadcasts to `shape`, and one that has it.
  Term operand(const Shape& shape) { return fitted(expression(), shape); }
  Term filling(const Shape& shape);
  /// An operation on `x`, or else `x`.
  Term built_on(const Term& x);

  /// The live variables, and the numbers in their names.
  std::vector<Term> variables;
  std::vector<int> labels;

 private:
  void choose_shape();

  const Recipe& recipe_;
  Shape shape_;
  int depth_ = 0;
};

// What the families share.

/// A model whose element i in row-major order is `value(i)`.
Model tabulated(DType dtype, const Shape& shape, const std::function<Real(std::int64_t)>& value);
Model flattened(const Model& x);
/// The scan of `x` with a function of support/functions.hpp.
Model running(const char* name, const Model& x, int axis);
/// Each element's row-major position, behind the code of `x`. A gather from it says what it took.
Term numbered(const Term& x);
/// The elements of `x` at those positions, behind the gather's code.
Term elements_at(const Term& x, const Term& positions);
/// In row-major order.
Model nonzero_positions(const Model& x);
/// Whether `a` sorts before `b`.
bool comes_before(Real a, Real b);
/// For each key, the row-major position that `take_along_axis` reads in an array of their shape.
Model positions_along(const Model& keys, int axis);

/// Slices that keep all before `axis`, and then `index`.
std::vector<Index> along(int axis, const Index& index);
Term at(const Term& x, const std::vector<Index>& indices);
Term reshaped(const Term& x, const Shape& shape);
Term broadcast(const Term& x, const Shape& shape);
inline DType complex_of(DType part) { return part == float32 ? complex64 : complex128; }
Term part_of(const Term& z, bool is_imaginary);
Term cast(const Term& x, DType dtype);

/// A function of support/functions.hpp whose result is exact.
Term combined(const TermSource& draw, const char* name, const Term& a, const Term& b);
Term combined(const TermSource& draw, const char* name, const Term& a, int b);

/// Whole numbers that are the same for any result within these bounds of the unrounded model.
Term rounded(TermSource& draw, const Term& x, double ulps, double absolute = 0);

/// Of finite numbers. Throws Unfit if a sum might round.
Model matrix_product(const Model& a, const Model& b);
/// Whether no partial sum of the elements rounds, with room for as much again.
bool sums_exactly(const Model& x);
/// `x`, or else integers made from it, with magnitudes below `bound`.
Term bounded(const TermSource& draw, const Term& x, int bound);

/// Valid indices into an axis of this extent: with one axis, or made from `source`.
Term indices(TermSource& draw, std::int64_t extent);
Term as_indices(const TermSource& draw, Term source, std::int64_t extent);
/// Bools of this shape.
Term mask(TermSource& draw, const Shape& shape);
/// `x` indexed by arrays.
Term selection(TermSource& draw, const Term& x);
/// `x` with something added at `keys`.
Term scattered(TermSource& draw, Term x, const Term& keys);

}  // namespace omniarray::test
