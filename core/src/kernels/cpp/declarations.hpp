// What each name means. C cannot be read without it: `a * b` may declare `b`, and `(a) - b` may be
// a cast. What is not understood here is left for the compiler to report.
#pragma once

#include <deque>
#include <set>

#include "kernels/cpp/draft.hpp"
#include "kernels/source/types.hpp"

namespace omniarray::detail::cpp {

enum class Level : std::uint8_t { file, block, parameters, members };

/// Such as "float4".
bool is_vector_type(std::string_view word);
bool is_real_number(const Token& token);
bool is_qualifier(std::string_view word);

/// The part of a type that the rewrite cares about, with typedefs resolved.
struct TypeFacts {
  Space space = Space::none;   ///< of the object
  Space target = Space::none;  ///< of what it leads to through any pointers and subscripts
  bool is_pointer = false;
  bool is_array = false;
  bool is_void = false;
  bool involves_vector = false;
};

/// One declared name.
struct Declarator {
  Level level;
  TokenRange specifiers;  ///< shared by the declarators between commas
  TokenRange range;       ///< without the initialiser
  TokenRange initialiser;
  std::size_t name = nowhere;
  TypeFacts type;  ///< of a function's result
  bool is_typedef = false;
  bool is_function = false;
  bool is_kernel = false;
  std::vector<const Declarator*> parameters;
  TokenRange body;  ///< of a function, with its braces
};

class Declarations {
 public:
  explicit Declarations(const Draft& draft);

  /// In the order of the text.
  [[nodiscard]] const std::deque<Declarator>& all() const { return declarators_; }
  /// What a word declares or refers to. Null for a built-in, or a member after `.` or `->`.
  [[nodiscard]] const Declarator* meaning(std::size_t at) const {
    return at < meanings_.size() ? meanings_[at] : nullptr;
  }
  /// Whether a type name could start here.
  [[nodiscard]] bool starts_type(std::size_t at) const;
  [[nodiscard]] bool names_vector(std::size_t at) const;
  /// A word followed by `(` that the user did not declare.
  [[nodiscard]] bool calls_built_in(std::size_t at) const;

  // The shape of expressions.

  /// Whether `open` starts a cast, or the type of a literal.
  [[nodiscard]] bool is_cast(std::size_t open) const;
  /// Whether `open` is the `(` after `if`, `for`, `while` or `switch`.
  [[nodiscard]] bool is_header(std::size_t open) const;
  /// If so, an operator after it is binary or postfix.
  [[nodiscard]] bool ends_operand(std::size_t at) const;
  /// The start of the postfix-expression that ends with the token at `last`.
  [[nodiscard]] std::size_t postfix_begin(std::size_t last) const;
  /// The end of the cast-expression that starts at `begin`.
  [[nodiscard]] std::size_t operand_end(std::size_t begin) const;
  /// Whether `open` is the `(T)` of `(T)(a, b)` for a vector type T.
  [[nodiscard]] bool is_vector_literal(std::size_t open) const;

 private:
  class Reader;

  const Draft& draft_;
  std::deque<Declarator> declarators_;
  std::vector<const Declarator*> meanings_;
};

}  // namespace omniarray::detail::cpp
