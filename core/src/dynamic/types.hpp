// The C++ types that parameters have: how each is read from a value, and its annotation in Python.
#pragma once

#include <omniarray/axes.hpp>

#include "dynamic/signature.hpp"

namespace omniarray::dynamic {

template <class T>
struct Type;

/// Those that a value holds as they are.
template <class T>
const T& held(const Field& field) {
  const T* found = std::get_if<T>(field.value);
  if (found == nullptr) field.refuse(Type<T>::annotation());
  return *found;
}

#define OA_HELD_TYPE(T, text)                                           \
  template <>                                                           \
  struct Type<T> {                                                      \
    static std::string annotation() { return text; }                    \
    static const T& read(const Field& field) { return held<T>(field); } \
  }
OA_HELD_TYPE(Array, "Array");
OA_HELD_TYPE(DType, "DType");
OA_HELD_TYPE(std::string, "str");
OA_HELD_TYPE(std::shared_ptr<random::Generator>, "Stream");
#undef OA_HELD_TYPE

#define OA_CONVERTED_TYPE(T, text)                   \
  template <>                                        \
  struct Type<T> {                                   \
    static std::string annotation() { return text; } \
    static T read(const Field& field);               \
  }
OA_CONVERTED_TYPE(Operand, "Array | complex");
/// Where a number is wanted, an array with no axes will do.
OA_CONVERTED_TYPE(Scalar, "complex");
OA_CONVERTED_TYPE(bool, "bool");
OA_CONVERTED_TYPE(int, "int");
OA_CONVERTED_TYPE(std::int64_t, "int");
OA_CONVERTED_TYPE(double, "float");
OA_CONVERTED_TYPE(Device, "Device | str");
OA_CONVERTED_TYPE(Axes, "int | Sequence[int] | None");
#undef OA_CONVERTED_TYPE

/// For a parameter of several types, which the function tells apart itself.
template <class... Each>
struct Either {
  template <class T>
  [[nodiscard]] bool holds() const {
    return std::holds_alternative<T>(*field.value);
  }
  template <class T>
  [[nodiscard]] decltype(auto) as() const {
    return Type<T>::read(field);
  }

  Field field;
};

template <class First, class... Others>
struct Type<Either<First, Others...>> {
  static std::string annotation() {
    return (Type<First>::annotation() + ... + (" | " + Type<Others>::annotation()));
  }
  static Either<First, Others...> read(const Field& field) { return {field}; }
};

template <class T>
struct Type<std::optional<T>> {
  static std::string annotation() { return Type<T>::annotation() + " | None"; }
  static std::optional<T> read(const Field& field) {
    if (std::holds_alternative<std::monostate>(*field.value)) return {};
    return Type<T>::read(field);
  }
};

/// One integer stands for a list of one, as in `zeros(3)`.
template <class T>
struct Type<std::vector<T>> {
  static std::string annotation() {
    return (std::integral<T> ? "int | Sequence[" : "Sequence[") + Type<T>::annotation() + "]";
  }
  static std::vector<T> read(const Field& field) {
    const auto* list = std::get_if<List>(field.value);
    if (list == nullptr && std::integral<T>) return {Type<T>::read(field)};
    if (list == nullptr) field.refuse(annotation());
    std::vector<T> items;
    for (const Value& item : *list) items.push_back(Type<T>::read(field.inner(item)));
    return items;
  }
};

/// The arguments of a parameter with a star.
template <class T>
struct Rest : std::vector<T> {};

template <class T>
struct Type<Rest<T>> {
  static std::string annotation() { return Type<T>::annotation(); }
  static Rest<T> read(const Field& field) { return {Type<std::vector<T>>::read(field)}; }
};

/// The position of some text among the choices. Throws ValueError.
int choose(std::string_view function, std::string_view parameter, std::string_view text,
           std::initializer_list<std::string_view> choices);

/// Calls `body` with each field read as the type of its parameter.
template <class Result, class... Parameters>
Result call_with(Result (*body)(Parameters...), const Signature::Bound& bound) {
  return [&]<std::size_t... n>(std::index_sequence<n...>) {
    return body(Type<std::remove_cvref_t<Parameters>>::read(bound.fields[n])...);
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace omniarray::dynamic
