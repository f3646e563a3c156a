#include "kernels/source/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <omniarray/errors.hpp>

#include "kernels/source/lexer.hpp"

namespace omniarray::detail {
namespace {

/// Lays tokens out so that a compiler counts the lines and columns that they came from.
class Printer {
 public:
  explicit Printer(Place first) : place_(std::move(first)) {
    if (place_.file) mark_line(/*with_file=*/true);
  }

  void print(const Token& token) {
    const bool is_pragma = token.kind == Token::Kind::pragma;
    // A directive before a `(` would hide the call of one of the compiler's own macros.
    const bool is_call = token.is("(") && last_ && last_->kind == Token::Kind::word;
    if (last_ && last_->kind == Token::Kind::pragma) restart_line();
    if (token.place.file && !is_call) move_to_line(token.place);
    if (last_ && (is_pragma || (!token.place.file && column() > long_line && last_->is(";")))) {
      restart_line();
    }

    int gap = last_ && would_merge(*last_, token) ? 1 : 0;
    const bool is_placed = token.place.file && token.place.line == place_.line &&
                           token.place.column != place_.column && text_.size() < max_padded_bytes;
    if (is_placed && !is_call && column() + gap > token.place.column) {
      restart_line();
      gap = 0;
    }
    if (is_placed) {
      gap = std::max(gap, token.place.column - column());
      place_.column = token.place.column;
    } else if (last_ && token.follows_space) {
      gap = 1;
    }
    text_.append(gap, ' ');
    text_ += token.text;
    last_ = &token;
  }

  std::string finish() { return std::move(text_) + '\n'; }

 private:
  static constexpr int long_line = 160;
  /// One very long line full of macros would need quadratic padding. Past this only lines are kept.
  static constexpr std::size_t max_padded_bytes = 16 << 20;

  [[nodiscard]] int column() const { return static_cast<int>(text_.size() - line_start_) + 1; }

  void end_line() {
    text_ += '\n';
    line_start_ = text_.size();
    place_.column = 0;
    last_ = nullptr;
  }

  void mark_line(bool with_file) {
    text_ += fmt::format("#line {}", std::max(place_.line, 1));
    if (with_file) text_ += ' ' + string_literal(*place_.file);
    end_line();
  }

  void restart_line() {
    end_line();
    if (place_.file) mark_line(/*with_file=*/false);
  }

  void move_to_line(const Place& place) {
    const bool is_same_file = place.file == place_.file || *place.file == *place_.file;
    if (is_same_file && place.line >= place_.line && place.line - place_.line <= 8) {
      for (; place_.line < place.line; ++place_.line) end_line();
      return;
    }
    if (last_) end_line();
    place_ = place;
    mark_line(!is_same_file);
  }

  std::string text_;
  std::size_t line_start_ = 0;
  /// The line being written, with the column of the last placed token. A macro's tokens share one.
  Place place_;
  const Token* last_ = nullptr;  ///< null at the start of a line
};

}  // namespace

Tokens generated(std::string_view text) {
  Lexer lexer(text, nullptr, Lexer::Syntax::cpp);
  Tokens tokens;
  for (Tokens line; !(line = lexer.next_line()).empty();) append(tokens, line);
  return tokens;
}

Tokens tokenize(std::string_view text, const std::string& file_name) {
  Lexer lexer(text, std::make_shared<const std::string>(file_name), Lexer::Syntax::cpp);
  Tokens tokens;
  for (Tokens line; !(line = lexer.next_line()).empty();) {
    if (!line[0].is("#")) {
      std::ranges::move(line, std::back_inserter(tokens));
      continue;
    }
    const TokenSpan operands =
        TokenSpan(line).subspan(line.size() > 1 && line[1].is("line") ? 2 : 1);
    if (!operands.empty() && operands[0].kind == Token::Kind::number) {
      lexer.renumber(operands, line[0].place);
    }
  }
  return tokens;
}

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool opens(const Token& token) { return token.is("(") || token.is("[") || token.is("{"); }

bool closes(const Token& token) { return token.is(")") || token.is("]") || token.is("}"); }

std::size_t matching(TokenSpan tokens, std::size_t open) {
  std::vector<std::size_t> unclosed{open};
  for (std::size_t i = open + 1; i < tokens.size(); ++i) {
    if (opens(tokens[i])) unclosed.push_back(i);
    if (!closes(tokens[i])) continue;
    const Token& opener = tokens[unclosed.back()];
    const std::string_view closer = opener.is("(") ? ")" : opener.is("[") ? "]" : "}";
    if (!tokens[i].is(closer)) {
      fail_at(tokens[i].place.file ? tokens[i].place : opener.place,
              fmt::format("expected '{}' before '{}'", closer, tokens[i].text));
    }
    unclosed.pop_back();
    if (unclosed.empty()) return i;
  }
  const Token& opener = tokens[unclosed.back()];
  fail_at(opener.place, fmt::format("this '{}' is not closed", opener.text));
}

std::vector<TokenSpan> split(TokenSpan tokens, std::string_view separator) {
  std::vector<TokenSpan> parts;
  if (tokens.empty()) return parts;
  std::size_t begin = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (opens(tokens[i])) {
      i = matching(tokens, i);
    } else if (tokens[i].is(separator)) {
      parts.push_back(tokens.subspan(begin, i - begin));
      begin = i + 1;
    }
  }
  parts.push_back(tokens.subspan(begin));
  return parts;
}

std::string spelled(TokenSpan tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && (tokens[i].follows_space || would_merge(tokens[i - 1], tokens[i]))) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    // The second of two question marks could be part of a trigraph.
    if (static_cast<unsigned char>(c) < ' ' || (c == '?' && literal.back() == '?')) {
      literal += fmt::format("\\{:03o}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + '"';
}

std::string to_text(TokenSpan tokens) {
  const auto first = std::ranges::find_if(tokens, [](const Token& t) { return !!t.place.file; });
  Printer printer(first == tokens.end() ? Place{} : first->place);
  for (const Token& token : tokens) printer.print(token);
  return printer.finish();
}

void fail_at(const Place& place, std::string_view message) {
  if (!place.file) throw CompileError(fmt::format("error: {}", message));
  throw CompileError(
      fmt::format("{}:{}:{}: error: {}", *place.file, place.line, place.column, message));
}

}  // namespace omniarray::detail
