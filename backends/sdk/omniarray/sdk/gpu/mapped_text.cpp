#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <omniarray/sdk/gpu/mapped_text.hpp>
#include <optional>

namespace omniarray::sdk::gpu {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

// These two remove what they find from the start of `text`.
bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<int> take_number(std::string_view& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

std::string unquoted(std::string_view rest) {
  std::string name;
  for (std::size_t n = 0; n < rest.size() && rest[n] != '"'; ++n) {
    if (rest[n] == '\\' && n + 1 < rest.size()) ++n;
    name += rest[n];
  }
  return name;
}

struct ClangMessage {
  std::string_view file;
  int line;
  int column;
  std::string_view rest;  ///< after ": "
};

std::optional<ClangMessage> parse_clang(std::string_view text) {
  for (std::size_t colon = text.find(':'); colon != npos; colon = text.find(':', colon + 1)) {
    std::string_view rest = text.substr(colon + 1);
    const std::optional<int> line = take_number(rest);
    if (!line || !take(rest, ":")) continue;
    const std::optional<int> column = take_number(rest);
    // PoCL puts "<Spelling=...>" between the two for a macro's tokens.
    const std::size_t end = rest.find(": ");
    if (!column || end == npos) continue;
    return ClangMessage{text.substr(0, colon), *line, *column, rest.substr(end + 2)};
  }
  return std::nullopt;
}

// NVRTC quotes a line with an indent of its own, and marks the place with a caret below it.
std::optional<std::size_t> column_of(std::string_view line, std::string_view quote,
                                     std::string_view marks) {
  const std::size_t caret = marks.find_first_not_of(" \t");
  const std::size_t indent = quote.find_first_not_of(" \t");
  if (caret == npos || marks[caret] != '^' || indent > caret) return std::nullopt;
  const std::size_t start = line.find_first_not_of(" \t");
  return (start == npos ? 0 : start) + caret - indent + 1;
}

}  // namespace

MappedText::MappedText(std::string_view source, std::string_view file)
    : sections_{{1, 1, std::string(file)}} {
  int number = 0;
  for (const std::string_view line : lines_of(source)) {
    ++number;
    std::string_view rest = line;
    const std::optional<int> next = take(rest, "#line ") ? take_number(rest) : std::nullopt;
    if (next) {
      sections_.push_back(
          {number + 1, *next, take(rest, " \"") ? unquoted(rest) : sections_.back().file});
    } else {
      text_ += line;
    }
    text_ += '\n';
  }
}

std::string MappedText::place_of(int line) const {
  const Section& section =
      *std::prev(std::ranges::upper_bound(sections_, std::max(line, 1), {}, &Section::first));
  return fmt::format("{}:{}", section.file, std::int64_t{section.line} + line - section.first);
}

std::string MappedText::explain_clang(std::string_view log) const {
  std::string result;
  for (const std::string_view line : lines_of(log)) {
    std::string_view text = line;
    const bool starts_with_error = take(text, "error: ");  // PoCL's order
    const std::optional<ClangMessage> message = parse_clang(text);
    if (message && !message->file.ends_with(".h") && message->file != "<built-in>") {
      result += fmt::format("{}:{}: {}{}\n", place_of(message->line), message->column,
                            starts_with_error ? "error: " : "", message->rest);
    } else if (!line.empty() && line.find(" failed to build the program") == npos) {
      result += fmt::format("{}\n", line);
    }
  }
  return result;
}

std::string MappedText::explain_nvrtc(std::string_view log, std::string_view name) const {
  const std::vector<std::string_view> source = lines_of(text_);
  const std::vector<std::string_view> lines = lines_of(log);
  std::string result;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    std::string_view rest = lines[n];
    const std::optional<int> line =
        take(rest, name) && take(rest, "(") ? take_number(rest) : std::nullopt;
    if (!line || *line < 1 || *line > std::ssize(source) || !take(rest, "): ")) {
      const bool is_count = lines[n].find(" detected in the compilation of ") != npos;
      if (!lines[n].empty() && !is_count) result += fmt::format("{}\n", lines[n]);
      continue;
    }
    // Details, such as the types of arguments, may come before the quote.
    std::string details;
    std::optional<std::size_t> column;
    while (!column && n + 1 < lines.size() && lines[n + 1].starts_with(' ')) {
      ++n;
      if (n + 1 < lines.size()) column = column_of(source[*line - 1], lines[n], lines[n + 1]);
      if (column) {
        ++n;
      } else {
        details += fmt::format("{}\n", lines[n]);
      }
    }
    result += fmt::format("{}{}: {}\n{}", place_of(*line),
                          column ? fmt::format(":{}", *column) : "", rest, details);
  }
  return result;
}

}  // namespace omniarray::sdk::gpu
