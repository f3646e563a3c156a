#include "numeric_names.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "cell.hpp"

namespace table {
namespace {

using Rows = std::span<const Record>;

/// Fewer rows than this say little about a column's range.
constexpr std::size_t enough_rows = 3;

/// The decimal mark is not known yet, so either will do.
std::optional<double> value_of(std::string_view field) {
  for (const NumberFormat format : {NumberFormat{'.'}, {',', true}, {'.', true}}) {
    const Cell cell = parse_cell(field, format);
    if (cell.kind == CellKind::number) return cell.value;
  }
  return std::nullopt;
}

/// What a row's numbers have in common with a list of names.
struct Pattern {
  explicit Pattern(const Record& record) {
    std::vector<double> numbers;
    for (const std::string& field : record.fields) {
      const auto value = value_of(field);
      if (!value) continue;
      years = years && is_digits(field) && *value >= 1900 && *value <= 2100;
      positions = positions && field == std::to_string(numbers.size());
      numbers.push_back(*value);
    }
    count = numbers.size();
    for (std::size_t i = 1; i < count; ++i) {
      const double first = numbers[1] - numbers[0];
      const double step = numbers[i] - numbers[i - 1];
      ordered = ordered && step * first > 0;
      even = even && ordered && std::abs(step - first) <= 1e-6 * std::abs(first);
    }
    even = even && (count > 2 || (count == 2 && numbers[1] == numbers[0] + 1));
    std::ranges::sort(numbers);
    distinct = std::ranges::adjacent_find(numbers) == numbers.end();
  }

  std::size_t count = 0;
  bool years = true;
  bool positions = true;  ///< 0, 1, 2 and so on
  bool ordered = true;    ///< strictly up or strictly down
  bool even = true;       ///< in equal steps
  bool distinct = true;
};

/// In how many columns a row's number differs from those below it.
struct Contrast {
  Contrast(const Record& first, Rows below) {
    for (std::size_t index = 0; index < first.fields.size(); ++index) {
      if (const auto value = value_of(first.field(index))) add(*value, first, below, index);
    }
  }

  void add(double value, const Record& first, Rows below, std::size_t index) {
    const auto has_fraction = [index](const Record& row) {
      return row.field(index).find_first_of(".,") != std::string_view::npos;
    };
    std::vector<double> values;
    std::size_t fractions = 0;
    for (const Record& row : below) {
      if (row.field(index) == first.field(index)) return;
      const auto other = value_of(row.field(index));
      if (!other) continue;
      values.push_back(*other);
      if (has_fraction(row)) ++fractions;
    }
    if (values.empty()) return;
    const auto [low, high] = std::ranges::minmax(values);
    const double gap = std::max(low - value, value - high);
    const bool is_whole = !has_fraction(first) && 2 * fractions > values.size();
    if (is_whole) ++whole;
    if (is_whole || gap > (high - low) / 4) ++odd;
    if (high > low && gap > 2 * (high - low) && values.size() >= enough_rows) ++far;
  }

  std::size_t whole = 0;  ///< it has no fraction, and most of them do
  std::size_t odd = 0;    ///< that, or it is clear of their range
  std::size_t far = 0;    ///< it is far outside their range
};

Likelihood judge_numbers(const Record& first, Rows below) {
  const Pattern pattern(first);
  const std::size_t count = pattern.count;
  if (count == 0 || !pattern.distinct) return Likelihood::unlikely;
  // A pattern is evidence only if the rows below lack it.
  const auto stands_out = [&](bool Pattern::*trait) {
    const auto shares = [&](const Record& row) { return Pattern(row).*trait; };
    const Rows some = below.first(std::min<std::size_t>(below.size(), 20));
    return pattern.*trait && 2 * std::ranges::count_if(some, shares) < std::ssize(some);
  };
  const bool even = stands_out(&Pattern::even);
  const bool usual = (pattern.ordered && stands_out(&Pattern::years)) ||
                     (pattern.positions && (even || count == 1));
  const Contrast contrast(first, below);
  const bool far = contrast.far == count;
  const bool odd = 2 * contrast.odd > count;
  const bool enough = below.size() >= enough_rows;

  if (count == 1) {
    if (usual && far) return Likelihood::likely;
    return usual && odd && enough ? Likelihood::possible : Likelihood::unlikely;
  }
  // Runs this long hardly come about by chance.
  if ((even && count >= 6) || (count >= 10 && stands_out(&Pattern::ordered))) {
    return Likelihood::likely;
  }
  if (usual && (odd || contrast.whole > 0 || (even && (pattern.years || count > 3)))) {
    return Likelihood::likely;
  }
  const bool whole = contrast.whole == count;
  if (count > 2 && even && (whole || (odd && enough))) return Likelihood::likely;
  if (far && (whole || (count > 2 && pattern.ordered))) return Likelihood::likely;
  const bool hinted = usual || far || (count > 2 && (even || (pattern.ordered && whole)));
  return hinted ? Likelihood::possible : Likelihood::unlikely;
}

}  // namespace

Likelihood numbers_are_names(const Record& first, Rows below) {
  if (below.empty()) return Likelihood::unlikely;
  const Likelihood likelihood = judge_numbers(first, below);
  // pandas and spreadsheets leave the cell above the row labels empty.
  const auto is_labelled = [](const Record& row) { return !row.field(0).empty(); };
  if (!first.field(0).empty() || !std::ranges::all_of(below, is_labelled)) return likelihood;
  const bool counted = has_row_numbers(below);
  const bool positions = Pattern(first).positions && is_numeric(below[0].field(0));
  if (likelihood == Likelihood::likely || positions || (counted && below[0].field(0) == "0")) {
    return Likelihood::certain;
  }
  return counted || is_word(below[0].field(0)) ? Likelihood::possible : likelihood;
}

bool has_row_numbers(Rows rows) {
  constexpr std::size_t beyond_chance = 6;
  double last = -1;
  for (const Record& row : rows) {
    const double number = parse_cell(row.field(0), {}).value;
    if (!is_digits(row.field(0)) || number <= last) return false;
    last = number;
  }
  return rows.size() >= beyond_chance ||
         (rows.size() > 1 && last <= static_cast<double>(rows.size()));
}

}  // namespace table
