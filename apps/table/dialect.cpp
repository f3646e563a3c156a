#include "dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace table {
namespace {

constexpr std::size_t sample_rows = 1000;
/// A wide table is judged by fewer rows.
constexpr std::size_t sample_fields = 50'000;
constexpr std::size_t least_sample_rows = 30;

/// How well a delimiter suits the sample.
struct Fit {
  std::size_t fields = 0;   ///< in all rows
  bool splits_all = true;   ///< every row has two or more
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
    fit.splits_all = fit.splits_all && record.fields.size() > 1;
    if (record.fields.size() < 2 || !has_number(record)) continue;
    if (fit.rows++ == 0) width = record.fields.size();
    fit.regular = fit.regular && record.fields.size() == width;
    fit.numbers += std::ranges::count_if(record.fields, is_numeric);
    fit.words += std::ranges::count_if(record.fields, is_word);
  }
  return fit;
}

/// For rows that are equally wide only if runs of tabs count as one. Where few rows show that, they
/// may as well be ragged ones with empty cells, whose values would land in the wrong columns.
void check_runs_of_tabs(Cursor start, std::vector<std::string>& notes) {
  const std::vector<Record> sample = sample_records(start, '\t');
  const auto has_gap = [](const Record& record) {
    const auto cells = std::span(record.fields).first(record.filled_width());
    return has_number(record) && std::ranges::any_of(cells, &std::string::empty);
  };
  const auto first = std::ranges::find_if(sample, has_gap);
  if (first == sample.end()) return;
  if (sample.size() < 10 || std::ranges::count_if(sample, has_gap) < 3) {
    throw Error(fmt::format(
        "line {}: the extra tabs could line the columns up, or mark empty cells in ragged rows: "
        "give --delimiter space for the first, or correct the rows",
        first->line));
  }
  notes.push_back(fmt::format(
      "read runs of tabs, as on line {}, as one: give --delimiter tab if they mark empty cells",
      first->line));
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

/// Whether the field has thousands separators, and can be read with this decimal mark only.
bool surely_grouped(std::string_view field, char mark) {
  const auto reads = [&](NumberFormat format) {
    return parse_cell(field, format).kind == CellKind::number;
  };
  return !reads({mark}) && reads({mark, true}) && !reads({mark == '.' ? ',' : '.', true});
}

/// For a column whose points all have three digits after them. Decimals would be written all to
/// three places or all without zeros at the end, and 980 fits better among 1234 than among 1.234.
bool mixes_like_thousands(std::span<const Record> rows, std::size_t column) {
  double whole = 0;
  double pointed = 0;
  bool padded = false;
  for (const Record& row : rows) {
    const std::string_view field = row.field(column);
    const bool has_point = uses_mark(field, '.');
    double& largest = has_point ? pointed : whole;
    largest = std::max(largest, std::abs(parse_cell(field, {}).value));
    padded = padded || (has_point && field.ends_with('0'));
  }
  return pointed > 0 && whole > 0 && whole < 1000 && (padded || whole > std::max(pointed, 99.0));
}

}  // namespace

std::vector<Record> sample_records(Cursor start, char delimiter) {
  std::vector<Record> sample;
  RecordReader reader(delimiter);
  try {
    std::size_t fields = 0;
    for (Record record; sample.size() < sample_rows && !start.text.empty();) {
      if (fields > sample_fields && sample.size() >= least_sample_rows) break;
      reader.read(start, record);
      if (record.filled_width() > 0) sample.push_back(record);
      fields += record.fields.size();
    }
  } catch (const Error&) {
    // The wrong delimiter misplaces quotes. With the right one, the full read reports them.
    return sample;
  }
  return sample;
}

bool has_number(const Record& record) { return std::ranges::any_of(record.fields, is_numeric); }

char detect_delimiter(Cursor start, std::vector<std::string>& notes) {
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
  // The table will be refused, and the right delimiter gives the right reason. A number between
  // spaces may be just a part of some text.
  const auto widest = std::ranges::max_element(fits, {}, &Fit::fields);
  const bool only_text = std::ranges::max(fits, {}, &Fit::rows).rows == 0 && lone_numbers == 0;
  if (only_text && (spaces.rows == 0 || (widest->splits_all && spaces.words > spaces.numbers))) {
    return marks[widest - fits.begin()];
  }
  if (most_rows <= static_cast<std::size_t>(lone_numbers)) return ',';

  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (2 * fits[i].rows <= most_rows) continue;
    const bool spaces_fit = spaces.regular && spaces.rows >= fits[i].rows;
    // Tabs that only line columns up, and decimal commas as in "1,5 2,5".
    const bool aligned = marks[i] == '\t' && !fits[i].regular;
    if (spaces_fit && aligned) check_runs_of_tabs(start, notes);
    const bool decimal = marks[i] == ',' && spaces.words < fits[i].words;
    return spaces_fit && (aligned || decimal) ? ' ' : marks[i];
  }
  return ' ';
}

std::optional<char> detect_decimal(std::span<const Record> rows, std::span<const Column> columns,
                                   char delimiter) {
  const auto proves = [](std::string_view field, char mark) {
    return (uses_mark(field, mark) && !could_group(field, mark)) || surely_grouped(field, mark);
  };
  std::size_t points = 0;
  std::size_t commas = 0;
  std::optional<std::string> doubt;
  for (const Record& row : rows) {
    for (const Column& column : columns) {
      const std::string_view field = row.field(column.index);
      if (field.find_first_of(".,") == std::string_view::npos) continue;
      if (proves(field, ',')) ++commas;
      if (proves(field, '.')) {
        ++points;
      } else if (!doubt && uses_mark(field, '.')) {
        doubt = fmt::format(
            "line {}, column {}: the point in \"{}\" could mark decimals or thousands: give "
            "--decimal point or --decimal comma",
            row.line, column.label(), field);
      }
    }
  }
  if (points + commas > 0) return commas > points ? ',' : '.';
  // Spreadsheets write semicolons in the very locales where a point separates thousands.
  const auto mixes = [&](const Column& column) { return mixes_like_thousands(rows, column.index); };
  if (doubt && (delimiter == ';' || std::ranges::any_of(columns, mixes))) throw Error(*doubt);
  return std::nullopt;
}

std::optional<std::string_view> example_of_grouping(std::span<const Record> rows,
                                                    std::size_t column, char decimal) {
  std::vector<std::string_view> grouped;
  bool fractions = false;
  for (const Record& row : rows) {
    const std::string_view field = row.field(column);
    if (parse_cell(field, {decimal}).kind != CellKind::other_format) {
      fractions = fractions || uses_mark(field, decimal);
    } else if (surely_grouped(field, decimal)) {
      return field;
    } else if (parse_cell(field, {decimal, true}).kind == CellKind::number) {
      grouped.push_back(field);
    }
  }
  // Once, or among fractions, "7,125" may be a slip for 7.125.
  return grouped.size() > 1 && !fractions ? std::optional(grouped[0]) : std::nullopt;
}

}  // namespace table
