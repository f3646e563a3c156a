// Working out where a table's title, header and data are.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "records.hpp"
#include "table.hpp"

namespace table {

struct Layout {
  std::vector<Column> columns;  ///< all of them
  /// A row may stop here, since the columns after it were empty in the sample.
  std::size_t least_width = 0;
  std::size_t title_records = 0;  ///< above the header or the data
  bool header = false;
  std::vector<std::string> notes;

  /// The number of records above the data.
  [[nodiscard]] std::size_t data_start() const { return title_records + (header ? 1 : 0); }
  [[nodiscard]] bool fits(const Record& record) const {
    return record.fields.size() >= least_width && record.filled_width() <= columns.size();
  }
  [[nodiscard]] bool is_comment(const Record& record) const {
    return (record.field(0).starts_with('#') || record.field(0).starts_with('%')) && !fits(record);
  }
  /// Throws unless the record fits.
  void check_width(const Record& record) const;
};

/// Some record of the sample must have a number. Throws if the sample is ambiguous.
Layout detect_layout(std::span<const Record> sample, char delimiter, const Options& options);

}  // namespace table
