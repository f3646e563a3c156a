#include "blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cell.hpp"
#include "error.hpp"
#include "records.hpp"

namespace table {
namespace {

using namespace std::string_view_literals;

/// A block and its numbers fit a core's cache, and outweigh the start of a thread.
constexpr std::size_t block_bytes = 256 << 10;
/// Without a limit, one stray quote would draw the rest of the file into memory.
constexpr std::size_t longest_row = 64 << 20;
constexpr std::string_view line_breaks = "\r\n";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr auto none = std::string_view::npos;

void check_is_text(std::string_view head) {
  constexpr auto utf16 =
      "UTF-16 text: save it as CSV in UTF-8, or pipe it through iconv -f UTF-16"sv;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> formats{{
      {"\xFF\xFE", utf16},
      {"\xFE\xFF", utf16},
      {"PK\3\4", "a workbook or a zip archive: save the sheet as CSV, or unpack it"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook: save the sheet as CSV"},
      {"PAR1\x15", "a Parquet file: save it as CSV or .npy"},
      {"BZh91AY", "packed by bzip2: pipe it through bzcat"},
      {"\xFD\x37zXZ", "packed by xz: pipe it through xzcat"},
      {"\x28\xB5\x2F\xFD", "packed by zstd: pipe it through zstdcat"},
  }};
  for (const auto& [magic, what] : formats) {
    if (head.starts_with(magic)) throw Error(fmt::format("this is {}", what));
  }
  if (head.find('\0') != none) {
    throw Error("this is not a text file, or it is UTF-16: save it as CSV in UTF-8, or as .npy");
  }
}

/// The number of lines up to the "@data" of an ARFF file, or 0.
std::int64_t arff_lines(Cursor cursor) {
  while (!cursor.text.empty()) {
    const std::string_view line = trimmed(cursor.take_line());
    if (spells(line, "@data")) return cursor.line - 1;
    if (!line.empty() && line[0] != '%' && line[0] != '@') break;
  }
  return 0;
}

std::string_view without_last_lines(std::string_view text, std::int64_t lines) {
  for (; lines > 0 && !text.empty(); --lines) {
    text = text.substr(0, text.find_last_not_of("\r\n\t ,;|") + 1);
    text = text.substr(0, text.find_last_of(line_breaks) + 1);
  }
  return text;
}

/// The length up to the last line break that is outside quotes. Counting quotes tells which those
/// are, because the parser refuses any quote that has no partner.
std::size_t whole_records(std::string_view text) {
  // Its LF may be still to come.
  if (text.ends_with('\r')) text.remove_suffix(1);
  const std::string_view quoted = text.substr(std::min(text.find('"'), text.size()));
  std::uint8_t quotes = 0;
  for (const char c : quoted) quotes += c == '"' ? 1 : 0;
  for (std::size_t end = text.size(); end > 0; --end) {
    const char c = text[end - 1];
    if (c == '"') --quotes;
    if ((c == '\n' || c == '\r') && quotes % 2 == 0) return end;
  }
  return 0;
}

}  // namespace

Blocks::Blocks(Source& source, std::int64_t skip, std::int64_t skip_last)
    : source_(source), skip_last_(skip_last) {
  source_.append_to(rest_, block_bytes);
  check_is_text(rest_);
  if (rest_.starts_with(byte_order_mark)) rest_.erase(0, byte_order_mark.size());
  skip = std::max(skip, arff_lines({rest_}));
  while (first_line_ <= skip && !rest_.empty()) drop_line();

  std::string_view line = Cursor{rest_}.take_line();
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() > 4 && spells(line.substr(0, 4), "sep=") &&
      line.find_first_not_of("\",;\t ", 5) == none && ",;\t| "sv.find(line[4]) != none) {
    delimiter_ = line[4];
    drop_line();
  }
}

void Blocks::drop_line() {
  Cursor cursor;
  do {
    cursor = {rest_};
    cursor.take_line();
  } while (cursor.text.empty() && source_.append_to(rest_, block_bytes));
  rest_.erase(0, rest_.size() - cursor.text.size());
  ++first_line_;
}

bool Blocks::next(std::string& block) {
  block = rest_;
  std::size_t end = 0;
  while (end == 0) {
    if (!source_.append_to(block, std::max(block_bytes, block.size()))) {
      rest_.clear();
      block.resize(without_last_lines(block, skip_last_).size());
      if (!block.empty() && line_breaks.find(block.back()) == none) block += '\n';
      return !block.empty();
    }
    end = whole_records(without_last_lines(block, skip_last_));
    if (end == 0 && block.size() > longest_row) {
      // The parser will say where the quote is.
      end = block.find_last_of(line_breaks) + 1;
      if (end == 0) throw Error(fmt::format("a line is longer than {} MiB", longest_row >> 20));
    }
  }
  rest_.assign(block, end);
  block.resize(end);
  return true;
}

}  // namespace table
