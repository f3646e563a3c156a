// Matching a call's arguments to parameters, by Python's rules.
#pragma once

#include <boost/container/small_vector.hpp>
#include <omniarray/dynamic.hpp>

namespace omniarray::dynamic {

struct Parameter {
  std::string_view name;
  std::string_view default_text;  ///< empty if it is required
  Value fallback;
  bool takes_position = true;
  bool takes_name = true;
  bool takes_the_rest = false;
};

/// The value of one parameter, and what to call it in an error.
struct Field {
  /// `wanted` is a type annotation.
  [[noreturn]] void refuse(std::string_view wanted) const;
  [[nodiscard]] Field inner(const Value& part) const { return {&part, function, parameter}; }

  const Value* value;
  std::string_view function;
  std::string_view parameter;
};

class Signature {
 public:
  /// From a literal such as "stack(arrays, /, *, axis=0)". A default is None, True, False, a number
  /// or text in single quotes, with no comma.
  explicit Signature(std::string_view text);

  /// The fields point into the arguments, the signature, and `rest`.
  struct Bound {
    boost::container::small_vector<Field, 8> fields;
    Value rest;
  };
  void bind(std::span<const Named> arguments, Bound& bound) const;

  /// With a type for each parameter.
  [[nodiscard]] std::string annotated(std::span<const std::string> types) const;

  std::string_view text;
  std::string_view name;
  std::vector<Parameter> parameters;
};

}  // namespace omniarray::dynamic
