// Spotting a last row that sums up the others, and would pass for a point far from them all.
#pragma once

#include <span>

#include "records.hpp"
#include "table.hpp"

namespace table {

/// Throws if `last` is such a row. `sample` has the table's first rows.
void check_for_totals(const Table& table, const Record& last, std::span<const Record> sample);

}  // namespace table
