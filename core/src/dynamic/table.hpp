// Filling the table of functions.
#pragma once

#include "dynamic/types.hpp"

namespace omniarray::dynamic {

struct Function::Definition {
  using Body = void (*)();

  Signature signature;
  std::string_view record;
  Body body;
  Unary unary;
  Binary binary;
  /// These two know the body's real type.
  Value (*call)(Body, const Signature::Bound&);
  std::vector<std::string> (*annotations)();  ///< of the parameters, and then of the result
};

template <class T>
Value to_value(T result) {
  if constexpr (std::is_arithmetic_v<T>) {
    return Scalar(result);
  } else if constexpr (std::same_as<T, Shape> || std::same_as<T, std::vector<Array>>) {
    List items;
    for (auto& item : result) items.push_back(to_value(std::move(item)));
    return items;
  } else {
    return result;
  }
}

template <class T>
std::string result_annotation() {
  if constexpr (std::is_void_v<T> || std::same_as<T, List>) {
    return "None";  // a List is a record, which has its own name
  } else if constexpr (std::ranges::range<T> && !std::same_as<T, std::string>) {
    return "tuple[" + Type<typename T::value_type>::annotation() + ", ...]";
  } else {
    return Type<T>::annotation();
  }
}

class Table {
 public:
  /// `body` takes the parameters of `signature` in order. If it returns a List, `record` names it.
  template <class Result, class... Parameters>
  void add(std::string_view signature, Result (*body)(Parameters...),
           std::string_view record = {}) {
    using Body = Function::Definition::Body;
    const auto call = [](Body erased, const Signature::Bound& bound) -> Value {
      const auto typed = reinterpret_cast<Result (*)(Parameters...)>(erased);
      if constexpr (std::is_void_v<Result>) {
        call_with(typed, bound);
        return {};
      } else {
        return to_value(call_with(typed, bound));
      }
    };
    const auto annotations = [] {
      return std::vector{Type<std::remove_cvref_t<Parameters>>::annotation()...,
                         result_annotation<Result>()};
    };
    Function::Definition definition{
        Signature(signature), record, reinterpret_cast<Body>(body), nullptr, nullptr, call,
        annotations};
    if constexpr (std::same_as<decltype(body), Function::Unary>) definition.unary = body;
    if constexpr (std::same_as<decltype(body), Function::Binary>) definition.binary = body;
    insert(std::move(definition));
  }

  std::vector<Function> functions;

 private:
  void insert(Function::Definition definition);
};

// Short names for the rows.
using In = const Array&;
using MaybeType = std::optional<DType>;
using MaybeDevice = std::optional<Device>;
using MaybeAxis = std::optional<int>;
using MaybeArray = const std::optional<Array>&;
using Text = const std::string&;

void add_elementwise(Table& table);
void add_construction(Table& table);
void add_analysis(Table& table);

}  // namespace omniarray::dynamic
