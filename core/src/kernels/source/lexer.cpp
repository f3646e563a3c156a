#include "kernels/source/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "kernels/source/limits.hpp"

namespace omniarray::detail {
namespace {

constexpr std::string_view long_punctuators =
    "<<= >>= ... -> ++ -- << >> <= >= == != && || *= /= %= += -= &= ^= |= ##";
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> digraphs{
    {{"%:%:", "##"}, {"%:", "#"}, {"<:", "["}, {":>", "]"}, {"<%", "{"}, {"%>", "}"}}};
constexpr int max_line_number = 1'000'000'000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool is_exponent(char c) { return c == 'e' || c == 'E' || c == 'p' || c == 'P'; }

/// The name in the string literal of a line marker.
std::string file_name_in(std::string_view literal) {
  std::string name;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] != '\\') {
      name += literal[i];
      continue;
    }
    const char* first = &literal[++i];
    unsigned code = 0;
    const char* last =
        std::from_chars(first, std::min(first + 3, &literal.back()), code, /*base=*/8).ptr;
    name += last == first ? *first : static_cast<char>(code);
    if (last != first) i += last - first - 1;
  }
  return name;
}

}  // namespace

Lexer::Lexer(std::string_view text, std::shared_ptr<const std::string> file, Syntax syntax)
    : file_(std::move(file)), syntax_(syntax) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    fail_at({file_, 1, 1}, "the text is in UTF-16 or UTF-32; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  // A C string is often passed with its terminator.
  while (text.ends_with('\0')) text.remove_suffix(1);
  join_lines(text);
  if (const std::size_t nul = text_.find('\0'); nul != std::string::npos) {
    fail_at(place_of(nul), "the text has a NUL byte, so it is binary or UTF-16; save it as UTF-8");
  }
}

void Lexer::join_lines(std::string_view text) {
  const auto line_end_size = [&](std::size_t at) -> std::size_t {
    if (at >= text.size() || (text[at] != '\n' && text[at] != '\r')) return 0;
    return text.substr(at, 2) == "\r\n" ? 2 : 1;
  };
  line_starts_.push_back(0);
  for (std::size_t i = 0; i < text.size();) {
    // Compilers allow blanks between a backslash and the end of its line.
    const std::size_t end = text[i] == '\\' ? text.find_first_not_of(" \t", i + 1) : i;
    const std::size_t size = line_end_size(end);
    if (size == 0) {
      text_ += text[i++];
      continue;
    }
    if (end == i) text_ += '\n';
    line_starts_.push_back(text_.size());
    i = end + size;
  }
}

int Lexer::physical_line(std::size_t at) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, at) - line_starts_.begin());
}

Place Lexer::place_of(std::size_t at) const {
  if (!file_) return {};
  const int line = physical_line(at);
  return {file_, line + line_shift_, static_cast<int>(at - line_starts_[line - 1]) + 1};
}

Tokens Lexer::next_line() {
  Tokens line;
  while (true) {
    const bool follows_space = skip_space() || line.empty();
    if (at_ == text_.size()) return line;
    if (text_[at_] == '\n') {
      if (!line.empty()) return line;
      ++at_;
      continue;
    }
    if (line.size() == source_limits::tokens) {
      fail_at(place_of(at_), fmt::format("the line has over {} tokens", source_limits::tokens));
    }
    line.push_back(read_token());
    line.back().follows_space = follows_space;
  }
}

void Lexer::renumber(TokenSpan operands, const Place& directive) {
  int number = -1;
  if (!operands.empty() && std::ranges::all_of(operands[0].text, is_digit)) {
    const std::string& digits = operands[0].text;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  }
  const bool has_name = operands.size() > 1;
  if (number < 0 || number > max_line_number || (has_name && operands[1].text[0] != '"')) {
    fail_at(directive, fmt::format("#line takes a number up to {} and perhaps a \"file\", not '{}'",
                                   max_line_number, spelled(operands)));
  }
  line_shift_ = number - (physical_line(at_) + 1);
  if (has_name) file_ = std::make_shared<const std::string>(file_name_in(operands[1].text));
}

bool Lexer::skip_space() {
  const std::size_t start = at_;
  while (true) {
    const char c = peek(at_);
    if (c == ' ' || c == '\t' || c == '\f' || c == '\v') {
      ++at_;
    } else if (c == '\xC2' && peek(at_ + 1) == '\xA0') {  // a no-break space, from a web page
      at_ += 2;
    } else if (c == '/' && peek(at_ + 1) == '/') {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (c == '/' && peek(at_ + 1) == '*') {
      const std::size_t end = text_.find("*/", at_ + 2);
      if (end == std::string::npos) fail_at(place_of(at_), "this comment is not closed");
      at_ = end + 2;
    } else {
      return at_ != start;
    }
  }
}

std::size_t Lexer::end_of_number() const {
  std::size_t end = at_ + 1;
  while (true) {
    const char c = peek(end);
    const bool is_sign = (c == '+' || c == '-') && is_exponent(text_[end - 1]);
    const bool separates = c == '\'' && syntax_ == Syntax::cpp && is_in_word(peek(end + 1));
    if (!is_in_word(c) && c != '.' && !is_sign && !separates) return end;
    ++end;
  }
}

std::optional<std::size_t> Lexer::end_of_literal(std::size_t quote, bool is_raw) const {
  if (is_raw) {
    const std::size_t open = text_.find('(', quote);
    if (open == std::string::npos) return {};
    const std::string closer = ")" + text_.substr(quote + 1, open - quote - 1) + "\"";
    const std::size_t close = text_.find(closer, open);
    if (close == std::string::npos) return {};
    return close + closer.size();
  }
  for (std::size_t i = quote + 1; i < text_.size() && text_[i] != '\n'; ++i) {
    if (text_[i] == text_[quote]) return i + 1;
    if (text_[i] == '\\') ++i;
  }
  return {};
}

Token Lexer::read_token() {
  const std::string_view rest = std::string_view(text_).substr(at_);
  const auto take = [&](Token::Kind kind, std::size_t end) {
    Token token{kind, text_.substr(at_, end - at_), place_of(at_)};
    at_ = end;
    return token;
  };
  if (is_digit(rest[0]) || (rest[0] == '.' && is_digit(peek(at_ + 1)))) {
    return take(Token::Kind::number, end_of_number());
  }

  std::size_t end = at_;
  while (is_in_word(peek(end)) && text_.compare(end, 2, "\xC2\xA0") != 0) ++end;
  if (const char quote = peek(end); quote == '"' || quote == '\'') {
    const std::string_view prefix = rest.substr(0, end - at_);
    const bool is_cpp = syntax_ == Syntax::cpp;
    const bool is_raw = is_cpp && quote == '"' && is_among(prefix, "R LR uR UR u8R");
    if (prefix.empty() || is_raw || is_among(prefix, is_cpp ? "L u U u8" : "L")) {
      if (const auto literal_end = end_of_literal(end, is_raw)) {
        return take(quote == '"' ? Token::Kind::string : Token::Kind::character, *literal_end);
      }
    }
  }
  if (end != at_) return take(Token::Kind::word, end);

  if (syntax_ == Syntax::cpp) {
    if (rest.starts_with("::")) return take(Token::Kind::punctuator, at_ + 2);
  } else {
    for (const auto& [digraph, meaning] : digraphs) {
      if (!rest.starts_with(digraph)) continue;
      Token token = take(Token::Kind::punctuator, at_ + digraph.size());
      token.text = meaning;
      return token;
    }
  }
  std::size_t size = std::min<std::size_t>(3, rest.size());
  while (size > 1 && !is_among(rest.substr(0, size), long_punctuators)) --size;
  return take(Token::Kind::punctuator, at_ + size);
}

bool would_merge(const Token& first, const Token& second) {
  const char last = first.text.back();
  const char next = second.text.front();
  if (first.kind == Token::Kind::punctuator) {
    const std::string both = first.text + next;
    return is_among(both, long_punctuators) || is_among(both, "// /* .. .* :: <: :> <% %> %:") ||
           (last == '.' && is_digit(next));
  }
  if (is_in_word(next) || next == '"' || next == '\'') return true;
  return first.kind == Token::Kind::number &&
         (next == '.' || (is_exponent(last) && (next == '+' || next == '-')));
}

}  // namespace omniarray::detail
