// Reads the numeric columns of a text table, as people and spreadsheets save them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "error.hpp"
#include "numbers.hpp"
#include "source.hpp"

namespace table {

/// float64 holds every whole number below this.
constexpr double exact_integers = 0x1p53;

enum class Precision : std::uint8_t {
  float32,
  float64,
  least,  ///< float32, if Numbers::widen can restore every value from it
};

/// What is not set is worked out from the first rows.
struct Options {
  /// Numbers from 1, ranges and header names: "1-4,7,mass". By default, all that hold numbers.
  std::optional<std::string> columns = {};
  /// Stands in for `columns` if the table has a header.
  std::vector<std::string> names = {};
  /// The number or name of a column that holds the rows' weights.
  std::optional<std::string> weights = {};
  /// A space stands for any run of spaces and tabs.
  std::optional<char> delimiter = {};
  /// '.' or ','. The other one may then separate thousands.
  std::optional<char> decimal = {};
  std::optional<bool> header = {};
  /// Lines to ignore at the top.
  std::int64_t skip = 0;
  /// Lines to ignore at the bottom, blank ones aside. Unless it is set, a row of totals is an
  /// error.
  std::optional<std::int64_t> skip_last = {};
  /// Leave out rows that lack a value in a column that is read.
  bool drop_missing = false;
  /// Read a column even if it is named like an ID.
  bool keep_ids = false;
  /// The caller checks the number of rows, so a first row of numbers is data, and a blank line is
  /// none.
  bool rows_are_known = false;
  Precision precision = Precision::float64;
  /// Called after each block, with the rows so far.
  std::function<void(std::int64_t)> on_progress = {};
};

struct Column {
  std::size_t index = 0;  ///< from 0
  std::string name;       ///< empty without a header

  /// For messages: `5`, or `5 (species)`.
  [[nodiscard]] std::string label() const;
};

enum class RowKind : std::uint8_t {
  kept,
  left_out,  ///< its cells are empty, or lack a value
  blank,     ///< an empty line, which most programs do not count as a row
};

/// What became of each row below the header, in two bits each.
class RowKinds {
 public:
  void append(RowKind kind, std::size_t count = 1) {
    kept_.insert(kept_.end(), count, kind == RowKind::kept);
    blank_.insert(blank_.end(), count, kind == RowKind::blank);
  }
  /// Removes rows from the end, until `count` that were left out are gone.
  void drop_last_left_out(std::int64_t count) {
    for (; count > 0; kept_.pop_back(), blank_.pop_back()) count -= blank_.back() ? 0 : 1;
  }
  [[nodiscard]] std::size_t size() const { return kept_.size(); }
  /// The number that are not blank.
  [[nodiscard]] std::int64_t rows() const {
    return std::count(blank_.begin(), blank_.end(), false);
  }
  [[nodiscard]] RowKind operator[](std::size_t row) const {
    if (kept_[row]) return RowKind::kept;
    return blank_[row] ? RowKind::blank : RowKind::left_out;
  }

 private:
  std::vector<bool> kept_;
  std::vector<bool> blank_;
};

/// How the rows of numbers relate to their file.
struct Outline {
  std::vector<Column> columns;
  std::int64_t rows = 0;
  std::int64_t dropped_rows = 0;
  std::int64_t lines_above = 0;  ///< the header, or the first row if there is none
  bool header = false;
  bool long_integers = false;  ///< some may have been rounded, being past `exact_integers`
  RowKinds row_kinds;
  std::vector<std::string> notes;  ///< what was left out or looks odd, for the user to see
};

struct Table : Outline {
  Numbers values;   ///< row-major, and all finite
  Numbers weights;  ///< float64, and empty unless they were asked for
};

/// Parses UTF-8, or any other encoding that extends ASCII, a block at a time on all cores. Throws
/// for the fault that comes first in the file.
Table read(Source& source, const Options& options = {});

}  // namespace table
