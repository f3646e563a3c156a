#include "layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cell.hpp"
#include "dialect.hpp"
#include "numeric_names.hpp"

namespace table {
namespace {

/// Takes the width that most rows with numbers have; of equals, the first to get there.
Layout measure_width(std::span<const Record> sample) {
  std::map<std::size_t, int> votes;
  std::size_t width = 0;
  for (const Record& record : sample) {
    if (!has_number(record)) continue;
    const int count = ++votes[record.fields.size()];
    if (count > votes[width]) width = record.fields.size();
  }

  Layout layout;
  for (std::size_t index = 0; index < width; ++index) layout.columns.push_back({index, ""});
  for (const Record& record : sample) {
    if (record.fields.size() != width) continue;
    layout.least_width = std::max(layout.least_width, record.filled_width());
  }
  return layout;
}

/// A comment, or one cell of text, which a spreadsheet pads with empty ones.
bool is_title(const Record& record, const Layout& layout) {
  if (!is_word(record.field(0))) return false;
  if (layout.is_comment(record)) return true;
  return record.filled_width() == 1 && layout.least_width > 1;
}

bool is_numeric_column(std::span<const Record> rows, std::size_t index) {
  std::int64_t lead = 0;
  for (const Record& row : rows) {
    if (is_numeric(row.field(index))) ++lead;
    if (is_word(row.field(index))) --lead;
  }
  return lead > 0;
}

/// Of a first row with numbers wherever the rows below have them.
bool is_numeric_header(const Record& record, std::span<const Record> below, Layout& layout) {
  const Likelihood likelihood = numbers_are_names(record, below);
  if (likelihood == Likelihood::likely) {
    throw Error(fmt::format(
        "line {} is unlike the rows below it, so its numbers could be data or column names: give "
        "--header or --no-header",
        record.line));
  }
  if (likelihood == Likelihood::possible) {
    layout.notes.push_back(fmt::format(
        "read line {} as data: give --header if its numbers name the columns", record.line));
  }
  if (likelihood != Likelihood::certain) return false;
  layout.notes.push_back(fmt::format("read the numbers on line {} as column names", record.line));
  return true;
}

/// A header has words where the rows below have numbers.
bool is_header(const Record& record, std::span<const Record> below, const Options& options,
               Layout& layout) {
  std::optional<std::size_t> word;
  bool number = false;
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    if (!is_numeric_column(below, index)) continue;
    if (!word && is_word(record.field(index))) word = index;
    number = number || is_numeric(record.field(index));
  }
  if (word && number) {
    throw Error(
        fmt::format("line {0}, column {1}: \"{2}\" is not a number, but others on this line are: "
                    "correct it, give "
                    "--header if the line names the columns, or --skip {0} if it is a title",
                    record.line, *word + 1, excerpt(record.field(*word))));
  }
  if (number) return !options.rows_are_known && is_numeric_header(record, below, layout);
  return word || std::ranges::all_of(record.fields, is_word);
}

/// R and pandas' to_string write no name at all above the row labels.
bool is_one_name_short(const Record& record, const Layout& layout) {
  return record.filled_width() + 1 == layout.columns.size() && !layout.is_comment(record);
}

bool names_labelled_rows(const Record& record, std::span<const Record> rows, char delimiter) {
  if (has_number(record)) return false;
  // A lone word is more often a title, or the name of one column with decimal commas.
  if (record.filled_width() == 1) return delimiter != ',' && has_row_numbers(rows);
  return has_row_numbers(rows) || !is_numeric_column(rows, 0);
}

}  // namespace

void Layout::check_width(const Record& record) const {
  if (fits(record)) return;
  const std::size_t count = record.fields.size();
  const bool note = !has_number(record) || record.filled_width() == 1;
  throw Error(fmt::format("line {}, column {}: this row has {} field{}, but the table has {}{}",
                          record.line, std::min(count, columns.size()) + 1, count,
                          count == 1 ? "" : "s", columns.size(),
                          note ? "; --skip-last leaves out notes below a table" : ""));
}

Layout detect_layout(std::span<const Record> sample, char delimiter, const Options& options) {
  const std::optional<bool> header = options.header;
  Layout layout = measure_width(sample);
  const auto first = std::ranges::find_if(sample, [&](const Record& record) {
    return layout.fits(record) && !is_title(record, layout);
  });
  layout.title_records = first - sample.begin();
  layout.header = header ? *header : is_header(*first, {first + 1, sample.end()}, options, layout);

  const bool one_short = first != sample.begin() && is_one_name_short(first[-1], layout);
  if (one_short && has_number(*first) &&
      (header
           ? *header && !is_title(first[-1], layout)
           : !layout.header && names_labelled_rows(first[-1], {first, sample.end()}, delimiter))) {
    for (std::size_t i = 1; i < layout.columns.size(); ++i)
      layout.columns[i].name = first[-1].field(i - 1);
    --layout.title_records;
    layout.header = true;
    layout.notes = {
        fmt::format("line {} is one name short, so its names start at column 2", first[-1].line)};
    return layout;
  }
  if (layout.header) {
    for (Column& column : layout.columns) column.name = first->field(column.index);
    if (!header || !has_number(*first)) return layout;
  }
  // Without words in a header to mark where the table starts, an odd line could be a broken row, or
  // names that show the rows to be wrongly split.
  for (std::size_t i = layout.title_records; i-- > 0;) {
    const Record& record = sample[i];
    if (is_title(record, layout)) continue;
    throw Error(fmt::format(
        "line {} has {} field{}, but the rows below have {}: correct it, or give --skip {} if it "
        "is a title{}",
        record.line, record.fields.size(), record.fields.size() == 1 ? "" : "s",
        layout.columns.size(), record.line,
        one_short ? ", or --header if the first column holds row labels and has no name" : ""));
  }
  return layout;
}

}  // namespace table
