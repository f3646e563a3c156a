// Every elementwise function of the library, beside what it should compute.
#pragma once

#include <string_view>

#include "support/checks.hpp"
#include "support/model.hpp"

namespace omniarray::test {

/// How the operands' promoted type gives the type in which a function computes.
enum class Typing : std::uint8_t {
  any,
  no_bool,
  bool_as_int8,
  quotient,  ///< integers become float64
  real,      ///< integers become the float that holds them, or else float64
  bits,      ///< no floats
  shift,     ///< no floats, and bool as int8
  predicate  ///< gives bool; integers keep their own types
};

struct Function {
  std::string_view name;
  /// One of the two is null.
  Array (*unary)(const Array&);
  Array (*binary)(const Operand&, const Operand&);
  Typing typing;
  /// On operands of the given type. A unary function ignores `b`.
  Real (*value)(Real a, Real b, DType dtype);

  /// A unary function ignores `b` in both of these.
  Array operator()(const Operand& a, const Operand& b) const;
  /// A result with a bound in ULPs is left unrounded.
  Model operator()(const Model& a, const Model& b) const;

  /// Whether it takes operands of these types, and does not throw TypeError.
  [[nodiscard]] bool accepts(DType a, DType b) const;
  /// For a result of this type.
  [[nodiscard]] Tolerance tolerance(DType dtype = float64) const;
};

const std::vector<Function>& functions();
const Function& function(std::string_view name);

Model expected_where(const Model& condition, const Model& a, const Model& b);

}  // namespace omniarray::test
