#include "totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cell.hpp"

namespace table {
namespace {

using namespace std::string_view_literals;

/// Such as "Total", "TOTAL:" or "Mean (all)".
bool is_summary_label(std::string_view field) {
  field = trimmed(field.substr(0, field.find_first_of(":(")));
  constexpr std::array labels{"total"sv, "totals"sv, "grand total"sv, "subtotal"sv,
                              "sum"sv,   "mean"sv,   "average"sv,     "overall"sv};
  return std::ranges::any_of(labels, [&](auto label) { return spells(field, label); });
}

/// A label that recurs is a category.
bool recurs(const Record& last, std::size_t column, std::span<const Record> sample) {
  return std::ranges::any_of(sample, [&](const Record& row) {
    return row.line != last.line && row.field(column) == last.field(column);
  });
}

bool last_row_is_sum(const Table& table) {
  const std::size_t width = table.columns.size();
  const std::size_t last = table.values.size() - width;
  // Among a few small numbers, this could be chance.
  if (table.rows < (width > 1 ? 5 : 10)) return false;
  bool stands_out = false;
  for (std::size_t column = 0; column < width; ++column) {
    const double total = table.values[last + column];
    double sum = 0;
    double largest = 0;
    for (std::size_t i = column; i < last; i += width) {
      const double value = table.values[i];
      sum += value;
      largest = std::max(largest, std::abs(value));
    }
    // A sheet sums the values before it rounds them for show.
    if (std::abs(sum - total) > 1e-3 * std::abs(total)) return false;
    stands_out = stands_out || std::abs(total) > 2 * largest;
  }
  return stands_out;
}

/// Whether the last row lies outside the first ones, which spares most tables a pass over them.
bool last_row_is_far(const Table& table) {
  const std::size_t width = table.columns.size();
  const std::size_t last = table.values.size() - width;
  std::vector<double> largest(width);
  for (std::size_t i = 0; i < std::min(last, 1000 * width); ++i) {
    largest[i % width] = std::max(largest[i % width], std::abs(table.values[i]));
  }
  for (std::size_t column = 0; column < width; ++column) {
    if (std::abs(table.values[last + column]) > 2 * largest[column]) return true;
  }
  return false;
}

}  // namespace

void check_for_totals(const Table& table, const Record& last, std::span<const Record> sample) {
  constexpr auto cure = "give --skip-last 1 to leave it out, or --skip-last 0 if it is data";
  // A label comes before the numbers; a word after them is more likely a grade.
  for (std::size_t column = 0; column < last.fields.size(); ++column) {
    if (is_numeric(last.field(column))) break;
    if (is_summary_label(last.field(column)) && !recurs(last, column, sample)) {
      throw Error(fmt::format("line {}, column {}: \"{}\" marks a summary of the other rows: {}",
                              last.line, column + 1, excerpt(last.field(column)), cure));
    }
  }
  if (last_row_is_far(table) && last_row_is_sum(table)) {
    throw Error(fmt::format("line {} holds the sums of the rows above it: {}", last.line, cure));
  }
}

}  // namespace table
