// The outline of preprocessed OpenCL C: its types and its functions.
#pragma once

#include <array>
#include <optional>

#include "kernels/signature.hpp"
#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

/// Positions in a module's tokens, from `begin` up to `end`.
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A definition or a prototype.
struct Function {
  std::string name;
  bool is_kernel = false;
  TokenRange whole;
  TokenRange parameters;  ///< inside the parentheses; the name is two tokens earlier
  TokenRange body;        ///< with its braces; empty for a prototype
  std::optional<std::array<std::int64_t, 3>> required_group;
};

class Module {
 public:
  /// Throws CompileError. A kernel that is unsupported only fails when its signature is asked for.
  explicit Module(Tokens tokens);

  [[nodiscard]] const Tokens& tokens() const { return tokens_; }
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  /// The definition, or null.
  [[nodiscard]] const Function* find(std::string_view name) const;

  /// Throws CompileError for a parameter that no argument can be passed to. A pointer without an
  /// address space counts as global.
  [[nodiscard]] Signature signature(const Function& function) const;
  /// The type that a word names, if it is built in or a typedef at file scope.
  [[nodiscard]] std::optional<DataType> type_named(std::string_view word) const;

 private:
  Tokens tokens_;
  std::vector<Function> functions_;
};

}  // namespace omniarray::detail
