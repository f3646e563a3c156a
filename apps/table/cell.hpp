// What one field means.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace table {

struct NumberFormat {
  char decimal = '.';
  bool grouped = false;  ///< thousands may be separated: 1,234.5 or 1 234,5
};

enum class CellKind : std::uint8_t {
  number,
  missing,       ///< empty, NA, NaN and the like
  other_format,  ///< a number in some format, but not in this one
  infinite,      ///< inf, or beyond float64
  word,
};

struct Cell {
  CellKind kind;
  double value = 0;  ///< of a number
};

Cell parse_cell(std::string_view field, NumberFormat format);

/// Whether the field is a number in any format.
bool is_numeric(std::string_view field);

/// Whether the field is neither that nor a missing value.
bool is_word(std::string_view field);

/// Whether the field is a whole number with no sign.
bool is_digits(std::string_view field);

/// Whether the field is `lower_case`, whatever its own case.
bool spells(std::string_view field, std::string_view lower_case);

/// Without the blanks around it, no-break ones included.
std::string_view trimmed(std::string_view field);

/// The start of a field, on one line, for a message.
std::string excerpt(std::string_view field);

}  // namespace table
