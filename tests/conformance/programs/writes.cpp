#include "conformance/programs/writes.hpp"

#include <fmt/core.h>

#include "support/functions.hpp"
#include "support/philox.hpp"

namespace omniarray::test {
namespace {

/// A variable is an lvalue. Any other target is an rvalue, through which a selection writes.
using Action = std::function<void(const Term& target, const Array& source)>;

#define OA_WRITE(operation)                     \
  [](const Term& target, const Array& source) { \
    if (is_variable(target)) {                  \
      const Array& named = target.code.run();   \
      named operation;                          \
    } else {                                    \
      target.code.run() operation;              \
    }                                           \
  }

bool is_variable(const Term& x) { return x.code.text.find_first_of("([") == std::string::npos; }

struct Compound {
  const char* symbol;
  const char* function;
  Action apply;
};

#define OA_COMPOUND(symbol, function) \
  Compound { #symbol, #function, OA_WRITE(symbol source) }

const Action assign = OA_WRITE(.assign(source));
const Compound add = OA_COMPOUND(+=, add);
const Compound subtract = OA_COMPOUND(-=, subtract);
const std::vector<Compound> common_compounds = {add, subtract, subtract, add,
                                                OA_COMPOUND(*=, multiply)};
const std::vector<Compound> other_compounds = {
    OA_COMPOUND(%=, remainder),           OA_COMPOUND(&=, bitwise_and),
    OA_COMPOUND(|=, bitwise_or),          OA_COMPOUND(^=, bitwise_xor),
    OA_COMPOUND(<<=, bitwise_left_shift), OA_COMPOUND(>>=, bitwise_right_shift)};

Code writing(const std::string& text, const Action& action, const Term& target,
             const Term& source) {
  return {text, [=] {
            action(target, source());
            return Array();
          }};
}

/// Stores both parts, as if the source had been copied.
void store(const Term& target, const Model& real, const std::optional<Model>& imaginary) {
  const Model later = imaginary ? imaginary->copy() : Model::filled(int32, {}, 0);
  target.model.assign(real);
  if (target.imaginary) target.imaginary->assign(later);
}

/// Most sources come from the target's own array, where they can overlap it.
Term source_for(TermSource& draw, const Term& whole, const Term& target) {
  const int choice = draw.below(6);
  const Term source = choice == 0   ? whole
                      : choice == 1 ? draw.any_variable()
                      : choice == 2 ? draw.built_on(target)
                      : choice == 3 ? draw.built_on(whole)
                                    : draw.any_expression();
  return draw.fitted(target.imaginary ? source : draw.real_valued(source), target.shape());
}

Code updated(TermSource& draw, const Compound& compound, const Term& target, Term source) {
  if (kind_of(promoted(target.dtype(), source.dtype())) != kind_of(target.dtype())) {
    source = cast(source, target.dtype());
  }
  const Model result = combined(draw, compound.function, target, source).model;
  require(kind_of(result.dtype()) == kind_of(target.dtype()));
  store(target, result,
        source.imaginary ? function(compound.function)(*target.imaginary, *source.imaginary)
                         : target.imaginary);
  return writing(fmt::format("{} {} {};", spelled(target), compound.symbol, spelled(source)),
                 compound.apply, target, source);
}

Code from_source(TermSource& draw, const Recipe& recipe, const Term& whole, const Term& target) {
  const Chooser::Part part(draw);
  const Term source = source_for(draw, whole, target);
  const int choice = draw.below(recipe.has(maths) ? 8 : 6);
  if (choice < 3) return assigned(target, source);
  if (target.imaginary) return updated(draw, draw.one_in(2) ? subtract : add, target, source);
  return updated(draw, draw.pick(choice < 6 ? common_compounds : other_compounds), target, source);
}

/// Element i of `values` goes to `positions[i]`, so the last of equal positions wins.
void scatter(const Model& target, const Model& positions, const Model& values) {
  std::vector<Real> elements = target.values();
  for (std::int64_t i = 0; i < positions.size(); ++i) elements[positions[i]] = values[i];
  target.assign(Model(target.dtype(), target.shape(), std::move(elements)));
}

Code through_selection(TermSource& draw, const Recipe& recipe, const Term& whole,
                       const Term& target, const Term& positions) {
  const Term chosen = elements_at(target, positions);
  Code code = from_source(draw, recipe, whole, chosen);
  scatter(target.model, positions.model, chosen.model);
  if (target.imaginary) scatter(*target.imaginary, positions.model, *chosen.imaginary);
  return code;
}

Code along_axis(TermSource& draw, const Term& whole, const Term& target) {
  const int axis = draw.axis(target);
  const Term keys = as_indices(draw, draw.filling(target.shape()), target.shape()[axis]);
  const Term source = source_for(draw, whole, target);
  scatter(target.model, positions_along(keys.model, axis),
          source.model.astype(target.dtype()).broadcast_to(target.shape()));
  return statement_of(
      OA_CODE(put_along_axis(target(), keys(), source(), axis), target, keys, source, axis));
}

Code from_generator(TermSource& draw, const Term& target) {
  require(!target.is_float() && target.dtype() != bool_);
  const int seed = draw.below(100);
  target.model.assign(
      tabulated(int32, target.shape(), [&](std::int64_t i) { return philox_word(seed, i) >> 58; }));
  return statement_of(
      OA_CODE(random::Generator(seed).fill_integers(target(), 0, 64), seed, target));
}

Code by_kernel(TermSource& draw, const Term& whole, const Term& target) {
  require(target.dtype() == int32);
  const Term source = cast(source_for(draw, whole, target), int32);
  const bool blocking = !draw.one_in(2);
  target.model.assign(function("bitwise_xor")(target.model, source.model));
  return statement_of(OA_CODE(ElementwiseKernel("int* y, const int* x", "y[i] ^= x[i];")
                                  .launch({target(), source()}, {.blocking = blocking}),
                              target, source, blocking));
}

}  // namespace

Code assigned(const Term& target, const Term& source) {
  store(target, source.model, source.imaginary);
  return writing(fmt::format("{}.assign({});", spelled(target), spelled(source)), assign, target,
                 source);
}

Code some_write(TermSource& draw, const Recipe& recipe) {
  const Term whole = draw.one_in(2) ? draw.any_variable() : draw.variable();
  // A write through a reshape shows a new array that is not row-major.
  const bool is_flat = draw.one_in(6) && recipe.has(gathers);
  const Term target = draw.viewed(is_flat ? reshaped(whole, {whole.size()}) : whole);
  require(target.writable);
  const int choice = draw.below(16);
  if (choice < 2) {
    const int number = draw.below(100);
    store(target, Model::scalar(number, target.dtype()), none);
    return statement_of(OA_CODE(fill(target(), number), target, number));
  }
  std::optional<Term> positions;
  {
    // Used or not, so that shrinking can drop the selection and keep the source.
    const Chooser::Part part(draw);
    if (choice > 11 && recipe.has(gathers)) positions = selection(draw, numbered(target));
  }
  if (positions) return through_selection(draw, recipe, whole, target, *positions);
  if (target.imaginary) return from_source(draw, recipe, whole, target);
  if (choice == 11 && recipe.has(gathers)) return along_axis(draw, whole, target);
  if (choice == 10 && recipe.has(creations)) return from_generator(draw, target);
  if (choice > 8 && recipe.launches) return by_kernel(draw, whole, target);
  return from_source(draw, recipe, whole, target);
}

}  // namespace omniarray::test
