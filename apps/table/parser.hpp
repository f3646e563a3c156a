// Turning a block of text into rows of numbers.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "plan.hpp"

namespace table {

/// The lines on which something was seen.
struct Sightings {
  std::int64_t count = 0;
  std::int64_t first_line = 0;

  void add(std::int64_t line, std::int64_t times = 1) {
    if (count == 0) first_line = line;
    count += times;
  }
};

/// What one block holds.
struct Batch {
  std::vector<double> values;  ///< row-major
  std::vector<double> weights;
  std::vector<std::pair<RowKind, std::size_t>> runs;  ///< of rows of one kind
  std::int64_t rows = 0;
  std::int64_t dropped_rows = 0;
  std::int64_t lines = 0;
  /// Rows of empty cells or, in a table of one column, blank lines.
  Sightings gaps;
  std::int64_t last_gaps = 0;  ///< those of them that no row follows
  Sightings line_breaks;       ///< within quotes
  Sightings subtotals;
  bool long_integers = false;
  /// The text from the last row that has a cell on. It is empty if there is no such row.
  Cursor last_row;
};

/// For one thread at a time.
class Parser {
 public:
  Parser(const Plan& plan, const Options& options);

  /// The text must end in a line break. The result holds until the next call.
  const Batch& parse(Cursor cursor);

 private:
  bool scan_plain_row(Cursor& cursor);
  const char* scan_field(const char* at, std::size_t column);
  RowKind convert_fields(std::int64_t line);
  void watch_digits(double magnitude, std::string_view field);
  bool skip_row(const Record& record);
  void count(RowKind kind);
  [[noreturn]] void fail(std::int64_t line, std::size_t column, std::string_view why) const;
  [[nodiscard]] std::string explain(std::string_view field, CellKind kind) const;

  const Plan& plan_;
  const Options& options_;
  double largest_;             ///< that the table's type holds
  std::vector<int> places_;    ///< of each column in `row_`, or -1
  std::size_t needed_fields_;  ///< a row with fewer is not plain
  std::array<bool, 256> ends_field_{};
  RecordReader reader_;

  std::vector<double> row_;
  /// The cells of the row that have still to be looked at, with their columns.
  std::vector<std::pair<std::size_t, std::string_view>> fields_;
  Batch batch_;
};

}  // namespace table
