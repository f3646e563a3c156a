#include "layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cell.hpp"
#include "dialect.hpp"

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

/// The first of the record's numbers, if there are several and they count up in ones.
std::optional<double> start_of_count(const Record& record) {
  std::vector<double> numbers;
  for (const std::string& field : record.fields) {
    const Cell cell = parse_cell(field, {});
    if (cell.kind != CellKind::number) continue;
    if (field.find('.') != std::string::npos) return std::nullopt;
    if (!numbers.empty() && cell.value != numbers.back() + 1) return std::nullopt;
    numbers.push_back(cell.value);
  }
  return numbers.size() > 1 ? std::optional(numbers[0]) : std::nullopt;
}

/// Whether the record could be column numbers, as pandas writes them, or years.
bool could_be_numeric_names(const Record& record, std::span<const Record> below) {
  const auto start = start_of_count(record);
  if (!start || below.empty() || start_of_count(below[0])) return false;
  if (*start >= 1900 && *start <= 2100) return true;
  // "0,1" is common enough as a row among integers.
  const bool fractions = std::ranges::any_of(below[0].fields, [](const std::string& field) {
    return is_numeric(field) && field.find_first_of(".,") != std::string::npos;
  });
  return *start == 0 && (record.filled_width() > 2 || fractions);
}

/// Such as ",0,1,2": what pandas writes above its row labels and columns without names.
bool is_pandas_header(const Record& record, std::span<const Record> below) {
  for (std::size_t index = 1; index < record.fields.size(); ++index) {
    if (record.field(index) != std::to_string(index - 1)) return false;
  }
  return record.field(0).empty() && is_numeric_column(below, 0);
}

/// A header has words where the rows below have numbers.
bool is_header(const Record& record, std::span<const Record> below) {
  if (is_pandas_header(record, below)) return true;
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
  if (!word && could_be_numeric_names(record, below)) {
    throw Error(
        fmt::format("line {} counts up in ones, so it could be data or column names: give --header "
                    "or --no-header",
                    record.line));
  }
  return word || std::ranges::all_of(record.fields, is_word);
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

Layout detect_layout(std::span<const Record> sample, std::optional<bool> header) {
  Layout layout = measure_width(sample);
  const auto first = std::ranges::find_if(sample, [&](const Record& record) {
    return layout.fits(record) && !is_title(record, layout);
  });
  layout.title_records = first - sample.begin();
  layout.header = header ? *header : is_header(*first, {first + 1, sample.end()});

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
        "is a title",
        record.line, record.fields.size(), record.fields.size() == 1 ? "" : "s",
        layout.columns.size(), record.line));
  }
  return layout;
}

}  // namespace table
