#include "table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "collector.hpp"
#include "dialect.hpp"
#include "layout.hpp"
#include "selection.hpp"

namespace table {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

Cursor start_of(std::string_view text, std::int64_t skip) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error("this is not a text file, or it is UTF-16: save it as CSV in UTF-8");
  }
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Cursor start{text};
  while (start.line <= skip && !start.text.empty()) start.take_line();
  return start;
}

/// One name over rows such as "1,5" could head a column of decimals, or be the title of two.
void check_lone_name(std::span<const Record> sample, const Layout& layout) {
  if (layout.header || layout.title_records == 0 || layout.columns.size() != 2) return;
  const Record& name = sample[layout.title_records - 1];
  const auto is_decimal = [](const Record& row) {
    return is_numeric(fmt::format("{}", fmt::join(row.fields, ",")));
  };
  if (name.fields.size() == 1 &&
      std::ranges::all_of(sample.subspan(layout.data_start()), is_decimal)) {
    throw Error(fmt::format(
        "line {} could name one column with decimal commas, or be the title of two columns: give "
        "--delimiter semicolon for the first, or --delimiter comma for the second",
        name.line));
  }
}

/// Such as "Total", under which a last row would pass for a point far from all the others.
bool is_summary_label(std::string_view field) {
  constexpr std::array labels{"total"sv, "totals"sv, "grand total"sv,
                              "sum"sv,   "mean"sv,   "average"sv};
  return std::ranges::any_of(labels, [&](auto label) { return spells(field, label); });
}

void collect_rows(RecordReader& reader, const Layout& layout, Collector& collector) {
  Record row;
  for (std::size_t i = 0; i < layout.data_start(); ++i) reader.next(row);
  // A label that recurs is a category, not a summary.
  std::set<std::string> labels;
  std::optional<Record> summary;
  while (reader.next(row)) {
    layout.check_width(row);
    collector.add(row);
    summary.reset();
    if (is_summary_label(row.field(0)) && labels.insert(row.fields[0]).second) summary = row;
  }
  if (summary) {
    throw Error(fmt::format(
        "line {}, column 1: \"{}\" marks a summary of the other rows: delete or rename it",
        summary->line, summary->field(0)));
  }
}

std::string load(const std::filesystem::path& file) {
  if (std::error_code unknown; std::filesystem::is_directory(file, unknown))
    throw Error("this is a folder, not a file");
  const std::ifstream stream(file == "-" ? "/dev/stdin" : file, std::ios::binary);
  if (!stream) throw Error(std::strerror(errno));
  std::ostringstream text;
  text << stream.rdbuf();
  // Copying nothing also counts as a failure.
  if (!text && !text.view().empty()) throw Error("it could not be read to its end");
  return std::move(text).str();
}

}  // namespace

std::string Column::label() const {
  return name.empty() ? std::to_string(index + 1) : fmt::format("{} ({})", index + 1, name);
}

Table parse(std::string_view text, const Options& options) {
  const Cursor start = start_of(text, options.skip);
  const char delimiter = options.delimiter ? *options.delimiter : detect_delimiter(start);
  const std::vector<Record> sample = sample_records(start, delimiter);
  RecordReader reader(start, delimiter);
  if (std::ranges::none_of(sample, has_number)) {
    // A misplaced quote may be what cut the sample short, and reading on reports it.
    for (Record record; reader.next(record);) continue;
    throw Error(sample.empty() ? "there are no rows of data"
                               : "no row has a number; if that is wrong, give --delimiter");
  }

  const Layout layout = detect_layout(sample, options.header);
  if (delimiter == ',' && !options.delimiter) check_lone_name(sample, layout);
  const std::vector<Column> columns =
      options.columns ? select_columns(*options.columns, layout.columns) : layout.columns;
  const NumberFormat format =
      options.decimal ? NumberFormat{*options.decimal, true}
                      : detect_number_format(std::span(sample).subspan(layout.data_start()),
                                             columns, delimiter);

  Collector collector(columns, format, options);
  collect_rows(reader, layout, collector);
  Table table = std::move(collector).finish();
  if (layout.title_records > 0) {
    table.notes.insert(table.notes.begin(), fmt::format("skipped the title above line {}",
                                                        sample[layout.title_records].line));
  }
  return table;
}

Table read(const std::filesystem::path& file, const Options& options) {
  try {
    return parse(load(file), options);
  } catch (const Error& error) {
    throw Error(
        fmt::format("{}: {}", file == "-" ? "standard input" : file.string(), error.what()));
  }
}

}  // namespace table
