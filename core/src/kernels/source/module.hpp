// The outline of preprocessed OpenCL C: its types and its functions.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "kernels/signature.hpp"
#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

/// A definition or a prototype.
struct Function {
  [[nodiscard]] bool is_defined() const { return body.end != body.begin; }
  [[nodiscard]] std::size_t name_position() const { return parameters.begin - 2; }

  std::string name;
  bool is_kernel = false;
  TokenRange whole;
  TokenRange parameters;  ///< inside the parentheses; the name is two tokens earlier
  TokenRange body;        ///< with its braces; empty for a prototype
  std::optional<std::array<std::int64_t, 3>> required_group;
  bool is_overloadable = false;
  DataType result;
};

/// Anything at file scope but a pragma.
struct Declaration {
  TokenRange whole;
  std::vector<std::string> names;  ///< of its functions, variables, types, tags and enumerators
};

struct Scope;

class Module {
 public:
  /// Throws CompileError. A kernel that is unsupported only fails when its signature is asked for.
  explicit Module(Tokens tokens);

  [[nodiscard]] const Tokens& tokens() const { return tokens_; }
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  [[nodiscard]] const std::vector<Declaration>& declarations() const { return declarations_; }
  [[nodiscard]] const Scope& file_scope() const { return *scope_; }
  /// The definition, or null.
  [[nodiscard]] const Function* find(std::string_view name) const;

  /// Throws CompileError for a parameter that no argument can be passed to. A pointer without an
  /// address space counts as global, unless the function is a kernel.
  [[nodiscard]] Signature signature(const Function& function) const;
  /// The type that a word names, if it is built in or a typedef at file scope.
  [[nodiscard]] std::optional<DataType> type_named(std::string_view word) const;

 private:
  Tokens tokens_;
  std::vector<Function> functions_;
  std::vector<Declaration> declarations_;
  std::map<std::string, std::size_t, std::less<>> definitions_;  ///< positions in functions_
  std::shared_ptr<const Scope> scope_;
};

}  // namespace omniarray::detail
