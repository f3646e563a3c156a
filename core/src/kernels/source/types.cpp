#include "kernels/source/types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace omniarray::detail {
namespace {

struct Number {
  std::string_view name;
  DType dtype;
  std::size_t bytes;
  bool has_vectors = true;
};

constexpr std::array<Number, 17> numbers{{
    {"char", int8, 1},
    {"uchar", uint8, 1},
    {"short", int16, 2},
    {"ushort", uint16, 2},
    {"int", int32, 4},
    {"uint", uint32, 4},
    {"long", int64, 8},
    {"ulong", uint64, 8},
    {"half", uint16, 2},
    {"float", float32, 4},
    {"double", float64, 8},
    {"bool", bool_, 1, false},
    {"size_t", uint64, 8, false},
    {"ptrdiff_t", int64, 8, false},
    {"intptr_t", int64, 8, false},
    {"uintptr_t", uint64, 8, false},
    {"cl_mem_fence_flags", uint32, 4, false},
}};

}  // namespace

std::optional<Space> space_named(std::string_view word) {
  if (word.starts_with("__")) word.remove_prefix(2);
  if (word == "global") return Space::global;
  if (word == "constant") return Space::constant;
  if (word == "local") return Space::local;
  if (word == "private") return Space::none;
  return {};
}

std::string keyword(Space space) {
  return std::array{"", "__global", "__constant", "__local"}[static_cast<int>(space)];
}

std::optional<Type> builtin_type(std::string_view word) {
  const std::string name(word);
  Type type{.form = Type::Form::plain, .data = {.spelling = name}, .builtin = name};
  if (word == "void") return type;
  if (word == "event_t") {
    type.form = Type::Form::opaque;
    return type;
  }
  for (const Number& number : numbers) {
    if (!word.starts_with(number.name)) continue;
    const std::string lanes = name.substr(number.name.size());
    if (!lanes.empty() && !(number.has_vectors && is_among(lanes, "2 3 4 8 16"))) continue;
    type.data.kind = !lanes.empty()   ? DataType::Kind::vector
                     : word == "char" ? DataType::Kind::character
                                      : DataType::Kind::number;
    type.data.dtype = number.dtype;
    type.data.has_three_lanes = lanes == "3";
    type.data.bytes = number.bytes * (lanes.empty() ? 1 : std::bit_ceil(std::stoul(lanes)));
    type.data.alignment = type.data.bytes;
    return type;
  }
  return {};
}

Type pointer_to(Type element) {
  Type type{.form = Type::Form::pointer, .depth = element.depth + 1};
  type.data = {DataType::Kind::record, uint8, 8, 8, element.data.spelling + "*"};
  type.element = std::make_shared<const Type>(std::move(element));
  return type;
}

Type array_of(Type element, std::size_t extent) {
  // Sizes stay far from overflow, however many are then added up.
  constexpr std::size_t max_bytes = std::size_t{1} << 40;
  const DataType each = data_type(element);
  Type type = pointer_to(std::move(element));
  type.form = Type::Form::array;
  type.data.bytes = each.bytes != 0 && extent <= max_bytes / each.bytes ? each.bytes * extent : 0;
  type.data.alignment = each.alignment;
  type.data.spelling = each.spelling;
  type.data.spelling.insert(std::min(each.spelling.find('['), each.spelling.size()),
                            fmt::format("[{}]", extent));
  return type;
}

Type qualified(Type type, const Type& other) {
  if (type.form == Type::Form::array) {
    type.element = std::make_shared<const Type>(qualified(*type.element, other));
    return type;
  }
  if (other.space != Space::none) type.space = other.space;
  type.is_const |= other.is_const;
  type.is_volatile |= other.is_volatile;
  return type;
}

DataType data_type(const Type& type) {
  DataType data = type.data;
  if (type.record != nullptr) {
    data.bytes = type.record->bytes;
    data.alignment = std::max(data.alignment, type.record->alignment);
  }
  return data;
}

std::string cast_spelling(const Type& type) {
  const std::string qualifiers =
      keyword(type.space) + (type.is_const ? " const" : "") + (type.is_volatile ? " volatile" : "");
  if (type.form == Type::Form::pointer) {
    const std::string element = cast_spelling(*type.element);
    return element.empty() ? "" : element + "* " + qualifiers;
  }
  const std::string& name = type.builtin.empty() ? type.data.spelling : type.builtin;
  const bool is_nameless = type.element || is_among(name, "struct union enum");
  return is_nameless ? "" : qualifiers + " " + name;
}

const Symbol* Scope::find(const std::string& name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    const auto found = scope->symbols.find(name);
    if (found != scope->symbols.end()) return &found->second;
  }
  return nullptr;
}

const Record* Scope::find_tag(const std::string& tag) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    const auto found = scope->tags.find(tag);
    if (found != scope->tags.end()) return found->second;
  }
  return nullptr;
}

std::optional<Type> Scope::type_named(const std::string& word) const {
  const Symbol* symbol = find(word);
  if (symbol == nullptr) return builtin_type(word);
  if (symbol->kind != Symbol::Kind::type) return {};
  Type type = symbol->type;
  type.data.spelling = word;
  return type;
}

}  // namespace omniarray::detail
