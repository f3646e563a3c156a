#include "centres.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cctype>
#include <cmath>
#include <utility>

#include "input.hpp"
#include "npy.hpp"
#include "table/cell.hpp"
#include "table/records.hpp"
#include "table/selection.hpp"

namespace kmeans {
namespace {

/// A heading is such as "mass [scale 801.95]", or "column 3" if the data had no header.
constexpr std::string_view scale_start = " [scale ";
constexpr std::string_view unnamed = "column ";
/// Spreadsheets take what follows this as text, where they would see a formula, number or date.
constexpr char text_mark = '\'';

/// Such as "TRUE", "Jan 5" or "SEPT2", which start with a letter and still do not stay text.
bool is_date_or_truth(std::string_view text) {
  if (table::spells(text, "true") || table::spells(text, "false")) return true;
  const std::string_view word = text.substr(0, text.find_first_of("0123456789 -/.,"));
  if (word.size() < 3 || text.find_first_of("0123456789") == text.npos) return false;
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  return std::ranges::any_of(months, [&](std::string_view month) {
    return table::spells(word, month.substr(0, word.size()));
  });
}

std::string heading(const table::Column& column, std::optional<double> scale) {
  std::string text =
      column.name.empty() ? fmt::format("{}{}", unnamed, column.index + 1) : column.name;
  const auto first = static_cast<unsigned char>(text[0]);
  if ((first < 0x80 && std::isalpha(first) == 0) || !table::is_word(text) || is_date_or_truth(text))
    text.insert(0, 1, text_mark);
  if (scale) text += fmt::format("{}{}]", scale_start, *scale);
  // A spreadsheet may split at any of these, and would then miss the mark.
  return text.find_first_of("\",;\t|\r\n") == std::string::npos ? text : table::in_quotes(text);
}

void read_heading(std::string_view text, Centres& centres) {
  if (const std::size_t at = text.rfind(scale_start); at != text.npos && text.ends_with(']')) {
    const std::size_t start = at + scale_start.size();
    centres.scale.push_back(
        table::parse_cell(text.substr(start, text.size() - 1 - start), {}).value);
    text = text.substr(0, at);
  }
  if (text.starts_with(text_mark)) text.remove_prefix(1);
  const bool numbered = text.starts_with(unnamed) && table::is_numeric(text.substr(unnamed.size()));
  if (!text.empty() && !numbered) centres.names.emplace_back(text);
}

Centres centres_of(const table::Table& table) {
  Centres centres{.width = table.columns.size()};
  for (std::size_t i = 0; i < table.values.size(); ++i) centres.values.push_back(table.values[i]);
  for (const table::Column& column : table.columns) read_heading(column.name, centres);
  if (centres.names.size() < centres.width) centres.names.clear();
  return centres;
}

Centres read_npy(table::Source& source, oa::Device holder) {
  std::string contents;
  while (source.append_to(contents, 1 << 20)) continue;
  const auto read_array = [&](std::string_view bytes) {
    const NpyFile npy(bytes, holder);
    return centres_of(npy.read(0, npy.rows(), {}));
  };
  const std::size_t second = contents.rfind(std::string(npy_magic) + '\1' + '\0');
  if (second == 0 || second == std::string::npos) return read_array(contents);
  Centres centres = read_array(std::string_view(contents).substr(0, second));
  centres.scale = read_array(std::string_view(contents).substr(second)).values;
  return centres;
}

Centres read_once(const std::string& file, const table::Options& options, oa::Device holder,
                  Terminal& terminal) {
  return read_file(file, [&](table::Source& source) {
    Centres centres;
    if (source.starts_with(npy_magic)) {
      centres = read_npy(source, holder);
    } else {
      const table::Table table = table::read(source, options);
      for (const std::string& note : table.notes) terminal.say(fmt::format("{}: {}", file, note));
      centres = centres_of(table);
    }
    const auto is_positive = [](double scale) { return scale > 0 && std::isfinite(scale); };
    if (!centres.scale.empty() &&
        std::cmp_not_equal(std::ranges::count_if(centres.scale, is_positive), centres.width)) {
      throw table::Error("it has scales, but not a positive one for each column");
    }
    return centres;
  });
}

}  // namespace

Centres read_centres(const std::string& file, const table::Options& reading, oa::Device holder,
                     Terminal& terminal) {
  table::Options options{.skip_last = 0, .keep_ids = true};
  try {
    return read_once(file, options, holder, terminal);
  } catch (const table::Error&) {
    if (!std::filesystem::is_regular_file(file)) throw;
    options.delimiter = reading.delimiter;
    options.decimal = reading.decimal;
    options.header = reading.header;
    return read_once(file, options, holder, terminal);
  }
}

Centres paired_with(const Centres& centres, const std::vector<table::Column>& columns,
                    Terminal& terminal) {
  std::vector<table::Column> own(centres.names.size());
  for (std::size_t i = 0; i < own.size(); ++i) own[i] = {i, centres.names[i]};
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &table::Column::name);
  const std::vector<table::Column> found = table::find_names(names, own);

  if (found.size() < names.size()) {
    if (centres.width != columns.size()) {
      throw table::Error(fmt::format(
          "the centres have {} columns, but {} are read from the data: pick them with --columns",
          centres.width, columns.size()));
    }
    if (!own.empty() && !names.back().empty()) {
      terminal.say(
          fmt::format("the centres have no column \"{}\", so columns are paired by position",
                      table::excerpt(names[found.size()])));
    }
    return centres;
  }
  Centres paired{.width = columns.size(), .names = names};
  for (std::size_t row = 0; row < centres.values.size(); row += centres.width) {
    for (const table::Column& column : found)
      paired.values.push_back(centres.values[row + column.index]);
  }
  if (centres.scale.empty()) return paired;
  for (const table::Column& column : found) paired.scale.push_back(centres.scale[column.index]);
  return paired;
}

std::string centres_as_text(const Centres& centres, const std::vector<table::Column>& columns,
                            char delimiter) {
  std::vector<std::string> headings;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    headings.push_back(heading(
        columns[i], centres.scale.empty() ? std::nullopt : std::optional(centres.scale[i])));
  }
  const std::string_view between(&delimiter, 1);
  std::string text = fmt::format("{}\n", fmt::join(headings, between));
  for (std::size_t row = 0; row < centres.values.size(); row += centres.width) {
    text += fmt::format("{}\n",
                        fmt::join(std::span(centres.values).subspan(row, centres.width), between));
  }
  return text;
}

void append_centres_npy(oa::OutputFile& file, const Centres& centres, oa::DType dtype) {
  const auto width = static_cast<std::int64_t>(centres.width);
  file.append_npy_header(dtype, {centres.count(), width});
  const std::vector<float> narrow(centres.values.begin(), centres.values.end());
  file.append(dtype == oa::float32 ? std::as_bytes(std::span(narrow))
                                   : std::as_bytes(std::span(centres.values)));
  if (centres.scale.empty()) return;
  file.append_npy_header(oa::float64, {width});
  file.append(std::as_bytes(std::span(centres.scale)));
}

}  // namespace kmeans
