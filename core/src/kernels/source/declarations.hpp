// Reads C's declarations, at file scope and in functions alike.
#pragma once

#include <array>

#include "kernels/source/cursor.hpp"
#include "kernels/source/module.hpp"
#include "kernels/source/types.hpp"

namespace omniarray::detail {

struct Attributes {
  std::size_t alignment = 1;
  bool is_packed = false;
  bool hides_size = false;  ///< one of them changes the layout in a way that is not known here
  bool is_overloadable = false;
  std::optional<std::array<std::int64_t, 3>> required_group;
};

/// What the declarators of a declaration share.
struct Specifiers {
  Type type;
  Attributes attributes;
  bool is_typedef = false;
  bool is_kernel = false;
};

struct Declarator {
  std::string name;          ///< empty if it has none
  std::size_t position = 0;  ///< of the name, or of where that would be
  Type type;
  Attributes attributes;  ///< with those of the specifiers
  TokenRange parameters;  ///< of a function
};

struct DeclaredParameter : Declarator {
  TokenRange whole;
};

/// Whether a word is a qualifier or a storage class, or the like.
bool is_qualifier(std::string_view word);
bool is_attribute(const Token& token);

/// The reading functions move the cursor, and throw CompileError.
class DeclarationReader {
 public:
  DeclarationReader(Cursor& cursor, Scope& scope) : cursor_(cursor), scope_(scope) {}

  /// Whether a declaration or the name of a type starts with `token`.
  [[nodiscard]] bool starts_type(const Token& token) const;

  /// Adds the tags and enumerators that they declare to the scope.
  Specifiers specifiers();
  Declarator declarator(const Specifiers& specifiers);
  /// As in a cast.
  Type type_name() { return declarator(specifiers()).type; }
  /// Adds a name to the scope, with the cursor just after its declarator.
  void declare(const Specifiers& specifiers, const Declarator& declarator);
  /// Arrays become pointers. The cursor ends at the closing parenthesis.
  std::vector<DeclaredParameter> parameters(TokenRange list);
  /// Reads any that are next.
  void attributes(Attributes& into);

  /// All that were added to the scope.
  std::vector<std::string> names;

 private:
  bool qualifier(Type& into);
  Type tagged_type();
  void members(Record& record, bool is_union, Attributes& own);
  void enumerators();
  void derive(Declarator& result);
  Type with_suffixes(Type type, Declarator& result);
  std::optional<Integer> constant(TokenSpan tokens);

  Cursor& cursor_;
  Scope& scope_;
};

/// The parameters of one of a module's functions, with the scope that their types depend on.
class ParameterList {
 public:
  ParameterList(const Module& module, const Function& function) : scope_(&module.file_scope()) {
    Cursor cursor(module.tokens(), 0);
    all = DeclarationReader(cursor, scope_).parameters(function.parameters);
  }

  std::vector<DeclaredParameter> all;

 private:
  Scope scope_;
};

}  // namespace omniarray::detail
