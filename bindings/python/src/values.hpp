// Python's objects as the values of dynamic calls, and back.
#pragma once

#include "bindings.hpp"

namespace omniarray::python {

/// Null if the object is no Array.
const Array* array_in(nb::handle object);
nb::object from_array(Array array);

/// The value of a bool, an int, a float or a complex. An int of over 64 bits becomes a real if
/// `may_round`, and otherwise raises OverflowError.
std::optional<Scalar> number_in(nb::handle object, bool may_round);

/// Converts the arguments of one call, of which the first array decides where foreign data goes.
class Converter {
 public:
  explicit Converter(std::span<PyObject* const> arguments) : arguments_(arguments) {}

  /// Nothing for an object of an unknown kind.
  [[nodiscard]] std::optional<dynamic::Value> try_value(nb::handle object, int depth = 0) const;
  [[nodiscard]] dynamic::Value value(nb::handle object, int depth = 0) const;
  /// An array or a plain number, or else nothing. As in NumPy, a list is an array, and so is one of
  /// its scalars, which thus keeps its type.
  [[nodiscard]] std::optional<dynamic::Value> operand(nb::handle object) const;
  /// As `asarray` would make it.
  [[nodiscard]] Array array(nb::handle object, std::optional<DType> dtype = {}) const;

 private:
  [[nodiscard]] bool is_inexact() const;

  std::span<PyObject* const> arguments_;
};

/// Names point into `keywords`.
std::vector<dynamic::Named> to_arguments(const nb::args& positional, const nb::kwargs& keywords);

/// A List becomes a tuple.
nb::object to_python(dynamic::Value value);

}  // namespace omniarray::python
