#include "kernels/source/constant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "kernels/source/limits.hpp"

namespace omniarray::detail {
namespace {

/// From the loosest to the tightest.
constexpr std::array<std::string_view, 10> binary_operators{
    "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

/// `bits` wrapped to a type.
Integer wrapped(std::uint64_t bits, bool is_unsigned, std::size_t bytes) {
  const std::size_t spare = 64 - 8 * bytes;
  bits <<= spare;
  return {is_unsigned ? static_cast<std::int64_t>(bits >> spare)
                      : static_cast<std::int64_t>(bits) >> spare,
          is_unsigned, bytes};
}

/// C's usual arithmetic conversions.
void balance(Integer& a, Integer& b) {
  const std::size_t bytes = std::max({a.bytes, b.bytes, std::size_t{4}});
  const bool is_unsigned =
      (a.is_unsigned && a.bytes == bytes) || (b.is_unsigned && b.bytes == bytes);
  a = wrapped(a.value, is_unsigned, bytes);
  b = wrapped(b.value, is_unsigned, bytes);
}

Integer promoted(Integer a) { return a.bytes < 4 ? Integer{a.value} : a; }

std::optional<Integer> read_number(std::string text, std::size_t int_bytes) {
  std::erase(text, '\'');
  const std::string prefix = text.substr(0, 2);
  const int base = is_among(prefix, "0x 0X")   ? 16
                   : is_among(prefix, "0b 0B") ? 2
                   : text[0] == '0'            ? 8
                                               : 10;
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0),
                                            text.data() + text.size(), value, base);
  std::string suffix = end;
  for (char& c : suffix) c = c == 'U' ? 'u' : c == 'L' ? 'l' : c;
  if (error != std::errc{} || (!suffix.empty() && !is_among(suffix, "u l ul lu ll ull llu"))) {
    return {};
  }
  const bool has_u = suffix.find('u') != std::string::npos;
  const bool is_short = int_bytes == 4 && suffix.find('l') == std::string::npos &&
                        value <= (has_u || base != 10 ? UINT32_MAX : INT32_MAX);
  const std::uint64_t largest = is_short ? INT32_MAX : INT64_MAX;
  return wrapped(value, has_u || value > largest, is_short ? 4 : 8);
}

std::optional<char> read_character(std::string_view text) {
  text.remove_prefix(text.find('\'') + 1);
  text.remove_suffix(1);
  if (text.size() == 1) return text[0];
  if (!text.starts_with('\\')) return {};
  const std::size_t named = std::string_view("abfnrtv\\'\"?").find(text[1]);
  if (text.size() == 2 && named != std::string_view::npos) return "\a\b\f\n\r\t\v\\'\"?"[named];
  const bool is_hex = text[1] == 'x';
  std::uint8_t code = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] =
      std::from_chars(text.data() + (is_hex ? 2 : 1), last, code, is_hex ? 16 : 8);
  if (error != std::errc{} || end != last) return {};
  return static_cast<char>(code);
}

struct NotConstant {
  Place place;
  std::string reason;
};

/// `is_live` is false in an operand that is not evaluated, where dividing by zero is harmless.
class Evaluator {
 public:
  Evaluator(TokenSpan tokens, const ConstantScope& scope) : tokens_(tokens), scope_(scope) {}

  Integer whole() {
    const Integer result = conditional(true, 0);
    if (at_ < tokens_.size()) refuse(fmt::format("expected an operator before '{}'", next().text));
    return result;
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[std::min(at_, tokens_.size() - 1)]; }
  [[noreturn]] void refuse(std::string reason) const {
    throw NotConstant{next().place, std::move(reason)};
  }
  [[nodiscard]] std::size_t int_bytes() const { return scope_.is_directive ? 8 : 4; }
  [[nodiscard]] Integer plain(std::int64_t value) const { return {value, false, int_bytes()}; }

  bool accept(std::string_view spelling) {
    const bool is_next = at_ < tokens_.size() && next().is(spelling);
    at_ += is_next ? 1 : 0;
    return is_next;
  }

  void expect(std::string_view spelling) {
    if (!accept(spelling)) refuse(fmt::format("expected '{}' in the condition", spelling));
  }

  Integer conditional(bool is_live, int depth) {
    const Integer condition = binary(0, is_live, depth);
    if (!accept("?")) return condition;
    Integer yes = conditional(is_live && condition.value != 0, depth + 1);
    expect(":");
    Integer no = conditional(is_live && condition.value == 0, depth + 1);
    balance(yes, no);
    return condition.value != 0 ? yes : no;
  }

  Integer binary(int loosest, bool is_live, int depth) {
    Integer left = unary(is_live, depth);
    while (at_ < tokens_.size() && precedence(next()) >= loosest) {
      const Token& op = tokens_[at_++];
      const bool is_logical = op.is("&&") || op.is("||");
      const bool is_decided = is_logical && (left.value != 0) == op.is("||");
      const Integer right = binary(precedence(op) + 1, is_live && !is_decided, depth + 1);
      left = is_logical ? plain((is_decided ? left : right).value != 0)
                        : apply(op, left, right, is_live);
    }
    return left;
  }

  [[nodiscard]] Integer shift(const Token& op, Integer a, std::uint64_t count) const {
    // OpenCL C takes the count modulo the width, and the preprocessor does not.
    if (!scope_.is_directive) count %= 8 * a.bytes;
    const bool fills = op.is(">>") && !a.is_unsigned && a.value < 0;
    const std::uint64_t bits = fills ? ~a.value : a.value;
    const std::uint64_t moved = count >= 64 ? 0 : op.is("<<") ? bits << count : bits >> count;
    return wrapped(fills ? ~moved : moved, a.is_unsigned, a.bytes);
  }

  [[nodiscard]] Integer apply(const Token& op, Integer a, Integer b, bool is_live) const {
    if (op.is("<<") || op.is(">>")) return shift(op, promoted(a), b.value);
    balance(a, b);
    const std::uint64_t x = a.value;
    const std::uint64_t y = b.value;
    const auto order = a.is_unsigned ? x <=> y : a.value <=> b.value;
    const auto result = [&](std::uint64_t bits) { return wrapped(bits, a.is_unsigned, a.bytes); };
    if (op.is("==")) return plain(x == y);
    if (op.is("!=")) return plain(x != y);
    if (op.is("<")) return plain(std::is_lt(order));
    if (op.is(">")) return plain(std::is_gt(order));
    if (op.is("<=")) return plain(std::is_lteq(order));
    if (op.is(">=")) return plain(std::is_gteq(order));
    if (op.is("|")) return result(x | y);
    if (op.is("^")) return result(x ^ y);
    if (op.is("&")) return result(x & y);
    if (op.is("+")) return result(x + y);
    if (op.is("-")) return result(x - y);
    if (op.is("*")) return result(x * y);
    if (y == 0 && is_live) throw NotConstant{op.place, "division by zero in the condition"};
    if (y == 0) return result(0);
    if (a.is_unsigned) return result(op.is("/") ? x / y : x % y);
    if (b.value == -1) return result(op.is("/") ? -x : 0);
    return result(op.is("/") ? a.value / b.value : a.value % b.value);
  }

  std::optional<ConstantType> accept_type() {
    if (!scope_.type_of || at_ == tokens_.size() || !next().is("(")) return {};
    const std::size_t close = matching(tokens_, at_);
    const auto type = scope_.type_of(tokens_.subspan(at_ + 1, close - at_ - 1));
    if (type) at_ = close + 1;
    return type;
  }

  Integer unary(bool is_live, int depth) {
    if (depth > source_limits::nesting)
      refuse(fmt::format("the condition nests over {} deep", source_limits::nesting));
    if (at_ == tokens_.size()) refuse(fmt::format("expected a value after '{}'", next().text));
    if (is_among(next().text, "+ - ~ !")) {
      const Token& op = tokens_[at_++];
      const Integer a = promoted(unary(is_live, depth + 1));
      const std::uint64_t x = a.value;
      if (op.is("!")) return plain(x == 0);
      return wrapped(op.is("-") ? -x : op.is("~") ? ~x : x, a.is_unsigned, a.bytes);
    }
    if (!scope_.is_directive && accept("sizeof")) {
      const auto type = accept_type();
      if (!type || type->bytes == 0) refuse("the size is unknown");
      return wrapped(type->bytes, true, 8);
    }
    if (const auto type = accept_type()) {
      if (!type->is_integer) refuse("the cast is not to an integer");
      return wrapped(unary(is_live, depth + 1).value, type->is_unsigned, type->bytes);
    }
    if (accept("(")) {
      const Integer inner = conditional(is_live, depth + 1);
      expect(")");
      return inner;
    }
    const std::optional<Integer> value = value_of(next());
    if (!value) refuse(fmt::format("expected an integer, not '{}'", next().text));
    ++at_;
    return *value;
  }

  [[nodiscard]] std::optional<Integer> value_of(const Token& token) const {
    if (token.kind == Token::Kind::number) return read_number(token.text, int_bytes());
    if (token.kind == Token::Kind::word && scope_.value_of) return scope_.value_of(token);
    if (token.kind != Token::Kind::character) return {};
    const std::optional<char> code = read_character(token.text);
    if (!code) return {};
    return plain(static_cast<std::int8_t>(*code));
  }

  TokenSpan tokens_;
  const ConstantScope& scope_;
  std::size_t at_ = 0;
};

}  // namespace

int precedence(const Token& token) {
  for (int level = 0; level < std::ssize(binary_operators); ++level) {
    if (is_among(token.text, binary_operators[level])) return level;
  }
  return -1;
}

std::optional<Integer> evaluate_constant(TokenSpan tokens, const ConstantScope& scope) {
  if (tokens.empty()) return {};
  try {
    return Evaluator(tokens, scope).whole();
  } catch (const NotConstant& failure) {
    if (scope.is_directive) fail_at(failure.place, failure.reason);
    return {};
  }
}

}  // namespace omniarray::detail
