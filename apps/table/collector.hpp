// Turning rows of fields into a table of numbers.
#pragma once

#include <array>
#include <vector>

#include "cell.hpp"
#include "records.hpp"
#include "table.hpp"

namespace table {

/// Only the whole of a column shows whether a word in it is a fault, so this keeps a tally of each
/// column as rows arrive, and judges at the end.
class Collector {
 public:
  Collector(const std::vector<Column>& columns, NumberFormat format, Options options);

  void add(const Record& row);

  /// Throws for the fault that comes first in the file.
  Table finish() &&;

 private:
  /// The cells of one kind in one column.
  struct Cells {
    std::int64_t count = 0;
    std::int64_t first_line = 0;
    std::string first_text;
  };

  struct Tally {
    Column column;
    std::array<Cells, static_cast<std::size_t>(CellKind::word) + 1> by_kind = {};

    [[nodiscard]] const Cells& of(CellKind kind) const {
      return by_kind[static_cast<std::size_t>(kind)];
    }
  };

  [[nodiscard]] std::vector<std::size_t> choose_columns(Table& table) const;
  void check(const std::vector<std::size_t>& kept) const;
  [[nodiscard]] std::string explain(const Tally& tally, CellKind kind) const;

  NumberFormat format_;
  Options options_;
  std::vector<Tally> tallies_;
  std::vector<double> values_;  ///< row-major, with NaN for whatever is not a number
  std::int64_t rows_ = 0;
};

}  // namespace table
