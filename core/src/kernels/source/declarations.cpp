#include "kernels/source/declarations.hpp"

#include <algorithm>
#include <utility>

#include "kernels/source/limits.hpp"

namespace omniarray::detail {
namespace {

constexpr std::string_view const_words = "const __const __const__";
constexpr std::string_view volatile_words = "volatile __volatile __volatile__";
constexpr std::string_view other_qualifiers =
    "restrict __restrict __restrict__ static extern inline __inline __inline__ auto register "
    "typedef kernel __kernel read_only __read_only write_only __write_only read_write "
    "__read_write __generic __extension__";
constexpr std::string_view integer_words = "signed unsigned char short int long";

/// The type of words such as "unsigned long int".
Type integer_type(const std::string& words) {
  std::string name = "int";
  for (const char* size : {"char", "short", "long"}) {
    if (is_among(size, words)) name = size;
  }
  Type type = *builtin_type(is_among("unsigned", words) ? "u" + name : name);
  type.data.spelling = words;
  if (name == "char" && is_among("signed", words)) {
    type.data.kind = DataType::Kind::number;
    type.builtin = "signed char";
  }
  return type;
}

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

void lay_out(Record& record, const std::vector<Declarator>& members, bool is_union,
             const Attributes& own) {
  bool is_known = !own.hides_size;
  std::size_t bytes = 0;
  record.alignment = own.alignment;
  for (const Declarator& member : members) {
    const DataType data = data_type(member.type);
    const bool is_packed = own.is_packed || member.attributes.is_packed;
    const std::size_t alignment =
        std::max(is_packed ? 1 : data.alignment, member.attributes.alignment);
    is_known &= data.bytes != 0 && !member.attributes.hides_size;
    bytes = is_union ? std::max(bytes, data.bytes) : round_up(bytes, alignment) + data.bytes;
    record.alignment = std::max(record.alignment, alignment);
    record.is_packed |= is_packed;
    if (!member.name.empty()) {
      record.members[member.name] = member.type;
    } else if (const Record* inner = member.type.record) {
      record.members.insert(inner->members.begin(), inner->members.end());
    }
  }
  record.bytes = is_known ? round_up(bytes, record.alignment) : 0;
}

}  // namespace

bool is_qualifier(std::string_view word) {
  return space_named(word) || is_among(word, const_words) || is_among(word, volatile_words) ||
         is_among(word, other_qualifiers);
}

bool is_attribute(const Token& token) { return is_among(token.text, "__attribute__ __attribute"); }

bool DeclarationReader::starts_type(const Token& token) const {
  return token.kind == Token::Kind::word &&
         (is_qualifier(token.text) || is_attribute(token) ||
          is_among(token.text, "struct union enum signed unsigned") ||
          scope_.type_named(token.text));
}

std::optional<Integer> DeclarationReader::constant(TokenSpan tokens) {
  const auto value_of = [&](const Token& word) -> std::optional<Integer> {
    const Symbol* symbol = scope_.find(word.text);
    return symbol != nullptr ? symbol->value : std::nullopt;
  };
  const auto type_of = [&](TokenSpan inner) -> std::optional<ConstantType> {
    if (inner.empty() || !starts_type(inner[0])) return {};
    const std::size_t resume = std::exchange(cursor_.at, inner.data() - cursor_.tokens.data());
    const Type type = type_name();
    cursor_.at = resume;
    const DataType data = data_type(type);
    const bool is_number =
        data.kind == DataType::Kind::number || data.kind == DataType::Kind::character;
    return ConstantType{data.bytes, is_number && data.dtype >= int8 && data.dtype <= uint64,
                        data.dtype >= uint8};
  };
  return evaluate_constant(tokens, {value_of, type_of});
}

void DeclarationReader::attributes(Attributes& into) {
  while (is_attribute(cursor_.peek())) {
    ++cursor_.at;
    cursor_.expect("(");
    if (!cursor_.sees("(")) cursor_.fail_expecting("'('");
    for (const TokenSpan item : split(cursor_.bracketed())) {
      if (item.empty()) continue;
      std::string_view name = item[0].text;
      if (name.size() > 4 && name.starts_with("__")) name = name.substr(2, name.size() - 4);
      const auto operands = split(item.size() > 2 ? item.subspan(2, item.size() - 3) : TokenSpan{});
      const auto positive = [&](std::size_t i) {
        return std::max<std::int64_t>(constant(operands[i]).value_or(Integer{}).value, 0);
      };
      into.is_packed |= name == "packed";
      into.is_overloadable |= name == "overloadable";
      into.hides_size |= is_among(name, "ext_vector_type vector_size mode");
      if (name == "aligned") {
        const std::size_t alignment = operands.empty() ? 16 : positive(0);
        into.alignment = std::max(into.alignment, alignment);
        into.hides_size |= alignment == 0;
      } else if (name == "reqd_work_group_size") {
        if (operands.size() != 3 || positive(0) == 0 || positive(1) == 0 || positive(2) == 0) {
          fail_at(item[0].place, fmt::format("'{}' needs three positive constants", spelled(item)));
        }
        into.required_group = {positive(0), positive(1), positive(2)};
      }
    }
    cursor_.expect(")");
  }
}

bool DeclarationReader::qualifier(Type& into) {
  const std::string& word = cursor_.peek().text;
  if (!is_qualifier(word)) return false;
  into.space = space_named(word).value_or(into.space);
  into.is_const |= is_among(word, const_words);
  into.is_volatile |= is_among(word, volatile_words);
  ++cursor_.at;
  return true;
}

Specifiers DeclarationReader::specifiers() {
  const Cursor::Level level(cursor_);
  const std::size_t begin = cursor_.at;
  Specifiers result;
  Type qualifiers;
  std::optional<Type> named;
  std::string integer;
  while (true) {
    attributes(result.attributes);
    const std::string& word = cursor_.peek().text;
    const Token& after = cursor_.peek(1);
    const bool has_type = named || !integer.empty();
    result.is_typedef |= word == "typedef";
    result.is_kernel |= is_among(word, "kernel __kernel");
    if (qualifier(qualifiers)) continue;
    if (!has_type && is_among(word, "struct union enum")) {
      named = tagged_type();
      continue;
    }
    if (!named && is_among(word, integer_words)) {
      integer += integer.empty() ? word : " " + word;
    } else if (integer == "long" && word == "double") {
      named = Type{.data = {.spelling = "long double"}};
    } else if (named && named->data.spelling == "pipe" && starts_type(cursor_.peek())) {
      // The type of its packets.
    } else if (cursor_.peek().kind != Token::Kind::pragma) {
      if (has_type || !cursor_.sees_word()) break;
      named = scope_.type_named(word);
      if (!named && after.kind != Token::Kind::word && !after.is("*")) break;
      if (!named) named = Type{.data = {.spelling = word}, .builtin = word};
    }
    ++cursor_.at;
  }
  if (cursor_.at == begin) cursor_.fail_expecting("a type");
  result.type =
      qualified(named ? *named : integer_type(integer.empty() ? "int" : integer), qualifiers);
  return result;
}

Type DeclarationReader::tagged_type() {
  const std::string& kind = cursor_.tokens[cursor_.at++].text;
  Attributes own;
  attributes(own);
  const std::string tag = cursor_.sees_word() ? cursor_.tokens[cursor_.at++].text : "";
  const bool has_body = cursor_.sees("{");
  if (!has_body && tag.empty()) cursor_.fail_expecting("a name or '{'");
  if (!tag.empty() && (has_body || cursor_.sees(";"))) names.push_back(tag);

  Type type{.form = Type::Form::record, .data = {.kind = DataType::Kind::record}};
  if (kind == "enum") {
    type = *builtin_type("int");
    type.builtin.clear();
    if (has_body) enumerators();
  } else if (type.record = scope_.find_tag(tag); has_body || type.record == nullptr) {
    const auto earlier = scope_.tags.find(tag);
    Record& record =
        earlier != scope_.tags.end() ? *earlier->second : scope_.records.emplace_back();
    if (!tag.empty()) scope_.tags[tag] = &record;
    type.record = &record;
    if (has_body) members(record, kind == "union", own);
  }
  type.data.spelling = tag.empty() ? kind : kind + " " + tag;
  return type;
}

void DeclarationReader::members(Record& record, bool is_union, Attributes& own) {
  std::vector<Declarator> all;
  cursor_.expect("{");
  while (!cursor_.accept("}")) {
    if (cursor_.sees(";") || cursor_.peek().kind == Token::Kind::pragma) {
      ++cursor_.at;
      continue;
    }
    const Specifiers shared = specifiers();
    do {
      Declarator member = declarator(shared);
      if (cursor_.sees(":")) {
        cursor_.rest_of_item();
        own.hides_size = true;
      }
      if (!member.name.empty() || is_among(member.type.data.spelling, "struct union")) {
        all.push_back(std::move(member));
      }
    } while (cursor_.accept(","));
    if (!cursor_.sees("}")) cursor_.expect(";");
  }
  attributes(own);
  lay_out(record, all, is_union, own);
}

void DeclarationReader::enumerators() {
  cursor_.expect("{");
  std::optional<Integer> value = Integer{};
  while (!cursor_.accept("}")) {
    if (!cursor_.sees_word()) cursor_.fail_expecting("a name");
    const std::size_t position = cursor_.at++;
    if (cursor_.accept("=")) value = constant(cursor_.rest_of_item());
    if (value && value->value == static_cast<std::int32_t>(value->value))
      value = Integer{value->value};
    names.push_back(cursor_.tokens[position].text);
    scope_.symbols[names.back()] = {*builtin_type("int"), Symbol::Kind::enumerator, value,
                                    position};
    if (value && value->value < INT64_MAX) ++value->value;
    if (!cursor_.sees("}")) cursor_.expect(",");
  }
}

Declarator DeclarationReader::declarator(const Specifiers& specifiers) {
  Declarator result{.type = specifiers.type, .attributes = specifiers.attributes};
  derive(result);
  attributes(result.attributes);
  return result;
}

void DeclarationReader::derive(Declarator& result) {
  const Cursor::Level level(cursor_);
  while (true) {
    attributes(result.attributes);
    if (result.type.depth > source_limits::nesting) cursor_.fail("the type nests too deeply");
    if (cursor_.accept("*") || cursor_.accept("^")) {
      result.type = pointer_to(std::move(result.type));
    } else if (!qualifier(result.type)) {
      break;
    }
  }
  if (!cursor_.sees("(") || cursor_.peek(1).is(")") || starts_type(cursor_.peek(1))) {
    result.position = cursor_.at;
    if (cursor_.sees_word()) result.name = cursor_.tokens[cursor_.at++].text;
    result.type = with_suffixes(std::move(result.type), result);
    return;
  }
  // What follows the parentheses applies before what is in them.
  const std::size_t inner = cursor_.at + 1;
  cursor_.bracketed();
  result.type = with_suffixes(std::move(result.type), result);
  const std::size_t end = std::exchange(cursor_.at, inner);
  derive(result);
  cursor_.expect(")");
  cursor_.at = end;
}

Type DeclarationReader::with_suffixes(Type type, Declarator& result) {
  const Cursor::Level level(cursor_);
  if (cursor_.sees("[")) {
    const std::int64_t extent = constant(cursor_.bracketed()).value_or(Integer{}).value;
    return array_of(with_suffixes(std::move(type), result), std::max<std::int64_t>(extent, 0));
  }
  if (!cursor_.sees("(")) return type;
  result.parameters.begin = cursor_.at + 1;
  cursor_.bracketed();
  result.parameters.end = cursor_.at - 1;
  Type function = pointer_to(std::move(type));
  function.form = Type::Form::function;
  return function;
}

void DeclarationReader::declare(const Specifiers& specifiers, const Declarator& declarator) {
  if (declarator.name.empty()) return;
  Symbol symbol{.type = declarator.type, .position = declarator.position};
  Type& type = symbol.type;
  if (type.form == Type::Form::function) symbol.kind = Symbol::Kind::function;
  // Each overload has its own result, and only the compiler can pick one.
  if (declarator.attributes.is_overloadable) type.element = std::make_shared<const Type>();
  if (declarator.attributes.hides_size) {
    type = {.form = Type::Form::record, .data = {.kind = DataType::Kind::record}};
  }
  if (specifiers.is_typedef) {
    symbol.kind = Symbol::Kind::type;
    type.data.alignment = std::max(type.data.alignment, declarator.attributes.alignment);
  } else if ((type.is_const || type.space == Space::constant) &&
             is_among(type.builtin, "int uint long ulong size_t") && cursor_.accept("=")) {
    // Compilers take such a variable as the extent of an array.
    const std::size_t equals = cursor_.at - 1;
    const std::optional<Integer> value = constant(cursor_.rest_of_item());
    if (value && value->value >= 0 && value->value <= INT32_MAX) {
      symbol.value = {value->value, type.data.dtype >= uint8, type.data.bytes};
    }
    cursor_.at = equals;
  }
  names.push_back(declarator.name);
  scope_.symbols[declarator.name] = std::move(symbol);
}

std::vector<DeclaredParameter> DeclarationReader::parameters(TokenRange list) {
  std::vector<DeclaredParameter> all;
  cursor_.at = list.begin;
  if (list.end == list.begin + 1) cursor_.accept("void");
  while (cursor_.at < list.end) {
    if (!all.empty()) cursor_.expect(",");
    if (cursor_.sees("...")) cursor_.fail("functions with '...' are not supported in OpenCL C");
    const std::size_t begin = cursor_.at;
    Declarator parameter = declarator(specifiers());
    if (parameter.type.form == Type::Form::array)
      parameter.type = pointer_to(*parameter.type.element);
    all.push_back({std::move(parameter), {begin, cursor_.at}});
  }
  return all;
}

}  // namespace omniarray::detail
