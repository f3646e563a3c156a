#include "dynamic/types.hpp"

#include <fmt/format.h>

#include <utility>

#include "ops/scalar.hpp"
#include "ops/view.hpp"

namespace omniarray::dynamic {
namespace {

using detail::fail;

std::optional<Scalar> number_in(const Field& field) {
  if (const auto* scalar = std::get_if<Scalar>(field.value)) return *scalar;
  const auto* array = std::get_if<Array>(field.value);
  if (array == nullptr || array->ndim() != 0) return {};
  return detail::only_element(*array);
}

template <class T>
T whole_number(const Field& field) {
  const std::optional<Scalar> number = number_in(field);
  if (!number || !detail::is_integer(detail::widest_type(*number))) field.refuse("int");
  const auto* value = std::get_if<std::int64_t>(&number->value());
  if (value == nullptr || !std::in_range<T>(*value)) {
    fail<ValueError>(field.function, "{} is out of range for {}", detail::to_string(*number),
                     field.parameter);
  }
  return static_cast<T>(*value);
}

}  // namespace

Operand Type<Operand>::read(const Field& field) {
  if (const auto* array = std::get_if<Array>(field.value)) return *array;
  if (const auto* scalar = std::get_if<Scalar>(field.value)) return *scalar;
  field.refuse("an array or a number");
}

Scalar Type<Scalar>::read(const Field& field) {
  const std::optional<Scalar> number = number_in(field);
  if (!number) field.refuse("a number");
  return *number;
}

bool Type<bool>::read(const Field& field) {
  const std::optional<Scalar> number = number_in(field);
  if (!number || detail::is_inexact(detail::widest_type(*number))) field.refuse("bool");
  return detail::to_double(*number) != 0;
}

int Type<int>::read(const Field& field) { return whole_number<int>(field); }

std::int64_t Type<std::int64_t>::read(const Field& field) {
  return whole_number<std::int64_t>(field);
}

double Type<double>::read(const Field& field) {
  const std::optional<Scalar> number = number_in(field);
  if (!number || is_complex(detail::widest_type(*number))) field.refuse("float");
  return detail::to_double(*number);
}

Device Type<Device>::read(const Field& field) {
  const auto* spec = std::get_if<std::string>(field.value);
  return spec != nullptr ? Device(*spec) : held<Device>(field);
}

Axes Type<Axes>::read(const Field& field) {
  Axes axes;
  axes.list = Type<std::optional<std::vector<int>>>::read(field);
  return axes;
}

int choose(std::string_view function, std::string_view parameter, std::string_view text,
           std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, text);
  if (found == choices.end()) {
    fail<ValueError>(function, "{} must be one of '{}', not '{}'", parameter,
                     fmt::join(choices, "', '"), text);
  }
  return static_cast<int>(found - choices.begin());
}

}  // namespace omniarray::dynamic
