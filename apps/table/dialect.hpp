// Working out the delimiter and the decimal mark from a table's first rows.
#pragma once

#include <span>
#include <vector>

#include "cell.hpp"
#include "records.hpp"
#include "table.hpp"

namespace table {

/// The first records, up to any that does not parse.
std::vector<Record> sample_records(Cursor start, char delimiter);

/// Whether any field is a number.
bool has_number(const Record& record);

char detect_delimiter(Cursor start);

/// Judges by the given columns of rows of data. Throws if they can be read in two ways.
NumberFormat detect_number_format(std::span<const Record> rows, std::span<const Column> columns,
                                  char delimiter);

}  // namespace table
