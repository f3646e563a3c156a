// Deciding from a table's first rows how all of them are to be read.
#pragma once

#include <span>
#include <vector>

#include "cell.hpp"
#include "layout.hpp"

namespace table {

enum class Role : std::uint8_t {
  number,
  text,   ///< left out; a number in it is a fault
  empty,  ///< likewise
  ignored,
};

struct Plan {
  char delimiter = ',';
  Layout layout;
  char decimal = '.';
  std::vector<bool> grouped;    ///< which of all columns may have thousands separators
  std::vector<Role> roles;      ///< of all columns
  std::vector<Column> columns;  ///< those that are read, in order, with any weights last
  /// In a table of one column, a blank line is how a spreadsheet saves an empty cell.
  bool blank_is_missing = false;
  std::vector<std::string> notes;
};

/// `sample` has the first records, and one of them has a number.
Plan make_plan(std::span<const Record> sample, char delimiter, const Options& options);

}  // namespace table
