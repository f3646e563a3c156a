#include "collector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace table {

Collector::Collector(const std::vector<Column>& columns, NumberFormat format, Options options)
    : format_(format), options_(std::move(options)) {
  for (const Column& column : columns) tallies_.push_back({column});
}

void Collector::add(const Record& row) {
  for (Tally& tally : tallies_) {
    const std::string_view field = row.field(tally.column.index);
    const Cell cell = parse_cell(field, format_);
    Cells& cells = tally.by_kind[static_cast<std::size_t>(cell.kind)];
    if (cells.count++ == 0) {
      cells.first_line = row.line;
      cells.first_text = field.substr(0, 60);
    }
    values_.push_back(cell.kind == CellKind::number ? cell.value
                                                    : std::numeric_limits<double>::quiet_NaN());
  }
  ++rows_;
}

/// Positions in `tallies_`. What is left out goes into the table's notes.
std::vector<std::size_t> Collector::choose_columns(Table& table) const {
  const bool named =
      std::ranges::any_of(tallies_, [](const Tally& tally) { return !tally.column.name.empty(); });
  std::vector<std::size_t> kept;
  std::vector<std::string> text;
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    const Tally& tally = tallies_[i];
    const Column& column = tally.column;
    const bool has_numbers =
        tally.of(CellKind::number).count + tally.of(CellKind::other_format).count > 0;
    // pandas and R write row labels under an empty name.
    const bool row_labels = named && column.index == 0 && column.name.empty();
    if (options_.columns || (has_numbers && !row_labels)) {
      kept.push_back(i);
    } else if (has_numbers) {
      table.notes.emplace_back("left out column 1, which has no name, as row labels");
    } else if (tally.of(CellKind::missing).count < rows_) {
      text.push_back(column.label());
    } else if (!column.name.empty() || !tally.of(CellKind::missing).first_text.empty()) {
      table.notes.push_back(fmt::format("left out column {}, which has no values", column.label()));
    }
  }
  if (!text.empty()) {
    table.notes.push_back(fmt::format("left out text column{} {}", text.size() > 1 ? "s" : "",
                                      fmt::join(text, ", ")));
  }
  if (kept.empty()) throw Error("no column holds numbers");
  return kept;
}

std::string Collector::explain(const Tally& tally, CellKind kind) const {
  const std::string& text = tally.of(kind).first_text;
  switch (kind) {
    case CellKind::missing:
      return fmt::format("the value is missing{}: give --drop-missing to skip such rows",
                         text.empty() ? "" : fmt::format(" (\"{}\")", text));
    case CellKind::other_format:
      if (format_.grouped) {
        return fmt::format("\"{}\" is not a number with the decimal mark '{}'", text,
                           format_.decimal);
      }
      return fmt::format(
          "\"{}\" has thousands separators, or a decimal mark other than '{}': correct it, or give "
          "--decimal point or --decimal comma",
          text, format_.decimal);
    case CellKind::infinite:
      return fmt::format("\"{}\" is not a finite number", text);
    case CellKind::number:
      return fmt::format(
          "\"{}\" is a number in a column that is mostly text: pick the columns with --columns",
          text);
    case CellKind::word:
      break;
  }
  return fmt::format(
      "\"{}\" is not a number: correct it, or {}", text,
      options_.columns ? "take the column out of --columns" : "pick other columns with --columns");
}

void Collector::check(const std::vector<std::size_t>& kept) const {
  const Tally* worst = nullptr;
  CellKind worst_kind{};
  for (const std::size_t i : kept) {
    const Tally& tally = tallies_[i];
    std::vector faults{CellKind::word, CellKind::other_format, CellKind::infinite};
    if (!options_.drop_missing) faults.push_back(CellKind::missing);
    // In a column that nobody asked for, the minority is what looks wrong.
    if (!options_.columns && tally.of(CellKind::word).count > tally.of(CellKind::number).count) {
      faults = {CellKind::number, CellKind::other_format};
    }
    for (const CellKind kind : faults) {
      const Cells& cells = tally.of(kind);
      if (cells.count > 0 &&
          (worst == nullptr || cells.first_line < worst->of(worst_kind).first_line)) {
        worst = &tally;
        worst_kind = kind;
      }
    }
  }
  if (worst == nullptr) return;
  throw Error(fmt::format("line {}, column {}: {}", worst->of(worst_kind).first_line,
                          worst->column.label(), explain(*worst, worst_kind)));
}

Table Collector::finish() && {
  if (rows_ == 0) throw Error("there are no rows of data");
  Table table;
  const std::vector<std::size_t> kept = choose_columns(table);
  check(kept);
  for (const std::size_t i : kept) table.columns.push_back(tallies_[i].column);

  // Values only move towards the front, so this needs no second buffer.
  std::size_t filled = 0;
  for (std::size_t row = 0; row < values_.size(); row += tallies_.size()) {
    if (std::ranges::any_of(kept, [&](std::size_t i) { return std::isnan(values_[row + i]); })) {
      ++table.dropped_rows;
      continue;
    }
    for (const std::size_t i : kept) values_[filled++] = values_[row + i];
    ++table.rows;
  }
  if (table.rows == 0) throw Error("every row has a missing value: pick columns with --columns");
  if (table.dropped_rows > 0) {
    table.notes.push_back(fmt::format("dropped {} row{} with a missing value", table.dropped_rows,
                                      table.dropped_rows > 1 ? "s" : ""));
  }
  values_.resize(filled);
  table.values = std::move(values_);
  return table;
}

}  // namespace table
