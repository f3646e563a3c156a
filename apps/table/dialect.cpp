#include "dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

namespace table {
namespace {

constexpr std::size_t sample_size = 1000;

/// How well a delimiter suits the sample.
struct Fit {
  std::size_t fields = 0;   ///< in all rows
  std::size_t rows = 0;     ///< those that it splits, with a number among the fields
  std::size_t numbers = 0;  ///< in those rows
  std::size_t words = 0;    ///< in those rows
  bool regular = true;      ///< those rows are equally wide
};

Fit measure_fit(Cursor start, char delimiter) {
  Fit fit;
  std::size_t width = 0;
  for (const Record& record : sample_records(start, delimiter)) {
    fit.fields += record.fields.size();
    if (record.fields.size() < 2 || !has_number(record)) continue;
    if (fit.rows++ == 0) width = record.fields.size();
    fit.regular = fit.regular && record.fields.size() == width;
    fit.numbers += std::ranges::count_if(record.fields, is_numeric);
    fit.words += std::ranges::count_if(record.fields, is_word);
  }
  return fit;
}

/// Whether the field is a number with this decimal mark, and not a plain integer.
bool uses_mark(std::string_view field, char mark) {
  return field.find(mark) != std::string_view::npos &&
         parse_cell(field, {mark}).kind == CellKind::number;
}

/// Whether `mark` could separate thousands here, as in 1.234.
bool could_group(std::string_view field, char mark) {
  return parse_cell(field, {mark == '.' ? ',' : '.', true}).kind == CellKind::number;
}

}  // namespace

std::vector<Record> sample_records(Cursor start, char delimiter) {
  std::vector<Record> sample;
  RecordReader reader(start, delimiter);
  try {
    for (Record record; sample.size() < sample_size && reader.next(record);) {
      sample.push_back(record);
    }
  } catch (const Error&) {
    // The wrong delimiter misplaces quotes. With the right one, the full read reports them.
    return sample;
  }
  return sample;
}

bool has_number(const Record& record) { return std::ranges::any_of(record.fields, is_numeric); }

char detect_delimiter(Cursor start) {
  const Fit spaces = measure_fit(start, ' ');
  // In order of how seldom each turns up inside a field.
  constexpr std::array marks{'\t', ';', '|', ','};
  std::array<Fit, marks.size()> fits;
  std::ranges::transform(marks, fits.begin(), [&](char mark) { return measure_fit(start, mark); });
  const std::size_t most_rows = std::max(spaces.rows, std::ranges::max(fits, {}, &Fit::rows).rows);
  // A line that no delimiter splits is a row of a table with one column.
  const auto lone_numbers = std::ranges::count_if(sample_records(start, ','), [](const Record& r) {
    return r.fields.size() == 1 && has_number(r);
  });
  if (most_rows == 0 && lone_numbers == 0) {
    // The table will be refused, and the right delimiter gives the right reason.
    return marks[std::ranges::max_element(fits, {}, &Fit::fields) - fits.begin()];
  }
  if (most_rows <= static_cast<std::size_t>(lone_numbers)) return ',';

  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (2 * fits[i].rows <= most_rows) continue;
    const bool spaces_fit = spaces.regular && spaces.rows >= fits[i].rows;
    // Tabs that only line columns up, and decimal commas as in "1,5 2,5".
    const bool aligned = marks[i] == '\t' && !fits[i].regular;
    const bool decimal = marks[i] == ',' && spaces.words < fits[i].words;
    return spaces_fit && (aligned || decimal) ? ' ' : marks[i];
  }
  return ' ';
}

NumberFormat detect_number_format(std::span<const Record> rows, std::span<const Column> columns,
                                  char delimiter) {
  std::size_t sure_points = 0;
  std::size_t sure_commas = 0;
  std::optional<std::string> doubt;
  for (const Record& row : rows) {
    for (const Column& column : columns) {
      const std::string_view field = row.field(column.index);
      if (uses_mark(field, ',') && !could_group(field, ',')) ++sure_commas;
      if (!uses_mark(field, '.')) continue;
      if (!could_group(field, '.')) {
        ++sure_points;
      } else if (!doubt) {
        doubt = fmt::format(
            "line {}, column {}: the point in \"{}\" could mark decimals or thousands: give "
            "--decimal point or --decimal comma",
            row.line, column.label(), field);
      }
    }
  }
  if (sure_commas > sure_points) return {','};
  // Spreadsheets write semicolons in the very locales where a point separates thousands.
  if (delimiter == ';' && sure_points == 0 && doubt) throw Error(*doubt);
  return {'.'};
}

}  // namespace table
