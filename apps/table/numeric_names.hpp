// Telling a header of numbers, such as years, wavelengths or pandas' 0,1,2, from a row of data.
#pragma once

#include <cstdint>
#include <span>

#include "records.hpp"

namespace table {

enum class Likelihood : std::uint8_t { unlikely, possible, likely, certain };

/// Whether the numbers in `first` name the columns of the rows below.
Likelihood numbers_are_names(const Record& first, std::span<const Record> below);

/// Whether the first column numbers the rows: in ones, or rising as it does after a filter.
bool has_row_numbers(std::span<const Record> rows);

}  // namespace table
