// The types of OpenCL C, and the names that are visible at a place.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <unordered_map>

#include "kernels/signature.hpp"
#include "kernels/source/constant.hpp"

namespace omniarray::detail {

/// `none` is private memory.
enum class Space : std::uint8_t { none, global, constant, local };

/// The address space that a word names, with or without its underscores.
std::optional<Space> space_named(std::string_view word);
/// Such as "__global"; empty for none.
std::string keyword(Space space);

struct Record;

struct Type {
  /// A `plain` type is void, a number or a vector. An `opaque` one has only a name.
  enum class Form : std::uint8_t { opaque, plain, record, pointer, array, function };

  Form form = Form::opaque;
  DataType data;        ///< use data_type(), since a record may be completed later
  std::string builtin;  ///< its name in the language, if it has one, such as "uint"
  Space space = Space::none;
  bool is_const = false;
  bool is_volatile = false;
  /// What is pointed to or returned. An array's qualifiers are on its element.
  std::shared_ptr<const Type> element;
  const Record* record = nullptr;  ///< owned by a Scope
  int depth = 0;                   ///< of elements
};

/// A struct or a union.
struct Record {
  std::map<std::string, Type> members;  ///< with those of anonymous members
  std::size_t bytes = 0;                ///< 0 if incomplete or unknown
  std::size_t alignment = 1;
  bool is_packed = false;
};

/// The type that a word such as `uint` or `float4` names.
std::optional<Type> builtin_type(std::string_view word);
Type pointer_to(Type element);
/// An unknown `extent` is 0.
Type array_of(Type element, std::size_t extent);
/// `type` with the qualifiers of `other` as well.
Type qualified(Type type, const Type& other);

/// The type of an array's numbers or records, which has its qualifiers; otherwise `type` itself.
inline const Type& innermost(const Type& type) {
  return type.form == Type::Form::array ? innermost(*type.element) : type;
}
inline Space space_of(const Type& type) { return innermost(type).space; }

DataType data_type(const Type& type);
/// Text for a cast, with qualifiers. Empty for an array, and for a type without a name.
std::string cast_spelling(const Type& type);

struct Symbol {
  enum class Kind : std::uint8_t { variable, function, type, enumerator };

  Type type;
  Kind kind = Kind::variable;
  std::optional<Integer> value;  ///< of a constant
  std::size_t position = 0;      ///< of its name's token
};

struct Scope {
  explicit Scope(const Scope* enclosing = nullptr) : outer(enclosing) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  [[nodiscard]] const Symbol* find(const std::string& name) const;
  [[nodiscard]] const Record* find_tag(const std::string& tag) const;
  /// The type that a built-in word or a typedef names.
  [[nodiscard]] std::optional<Type> type_named(const std::string& word) const;

  const Scope* outer;
  std::unordered_map<std::string, Symbol> symbols;
  std::unordered_map<std::string, Record*> tags;
  std::list<Record> records;
};

}  // namespace omniarray::detail
