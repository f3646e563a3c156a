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

/// Throws if there are two ways to split the rows.
char detect_delimiter(Cursor start, std::vector<std::string>& notes);

/// The decimal mark, if the given columns of these rows of data show it. Throws if they can be read
/// in two ways.
std::optional<char> detect_decimal(std::span<const Record> rows, std::span<const Column> columns,
                                   char delimiter);

/// A field with thousands separators, if the column plainly has them.
std::optional<std::string_view> example_of_grouping(std::span<const Record> rows,
                                                    std::size_t column, char decimal);

}  // namespace table
