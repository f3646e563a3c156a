// The part of read_body that reads expressions.
#pragma once

#include "kernels/source/body.hpp"
#include "kernels/source/cursor.hpp"

namespace omniarray::detail {

/// Until `finish`, origins are the positions at which pointer variables are declared.
class ExpressionReader {
 public:
  ExpressionReader(Cursor& cursor, Body& body) : cursor_(cursor), body_(body) {}

  /// Follows the pointer variable that is declared at `position`, and starts with these origins.
  void follow(std::size_t position, Origins origins) {
    followed_[position].own = std::move(origins);
  }

  /// Reads an expression whose value goes nowhere.
  void discard() { use(comma()); }
  /// Reads an expression whose value goes out of sight.
  void lose() { escape(use(comma())); }
  /// Reads what follows the `=` for the variable at `position`.
  void initialize(std::optional<std::size_t> position);

  /// Puts the origins of the body in their final form.
  void finish();

  Scope* scope = nullptr;

 private:
  /// An object, or a value.
  struct Value {
    Type type;
    std::size_t begin = 0;
    /// What an object lies in, or what a value points into.
    Origins origins;
    bool is_object = false;
    /// The pointer variable that it is.
    std::optional<std::size_t> variable;
    /// What is accessed if it is used. It stays at a whole whose parts have no usable address.
    std::optional<Access> access;
    bool has_address = true;
    /// The signed operations that give it and their operands, each by its number. Its own is last.
    std::vector<std::size_t> operations;
  };

  struct Variable {
    Origins own;
    Origins assigned;
  };

  Value comma();
  Value assignment();
  Value conditional();
  Value binary(int loosest);
  Value apply(const Token& op, Value left, Value right);
  Value unary();
  Value cast();
  Value primary();
  Value postfix(Value value);
  Value call(std::size_t name);
  Value member(Value whole);
  Value pointed_to(const Value& pointer, std::size_t begin);
  Value address_of(const Value& object, std::size_t begin);
  /// Turns an object into its value, and records the access.
  Value use(Value value, bool writes = false);
  void note_operation(Value& result, const std::vector<Value*>& operands);
  void note_division(const Token& op, const Value& left, const Value& right);
  void note_index(const Value& index);
  void store(std::optional<std::size_t> position, const Value& value);
  void escape(const Value& value);

  Cursor& cursor_;
  Body& body_;
  std::map<std::size_t, Variable> followed_;
};

}  // namespace omniarray::detail
