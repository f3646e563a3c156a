#include "parser.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "dialect.hpp"

namespace table {
namespace {

bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// A quick test that every number passes, and few words do.
bool could_be_number(std::string_view field) {
  return !field.empty() && (field[0] <= '9' || (field[0] & 0x80) != 0);
}

/// Such as "Total", "Subtotal" or "East total". It is quick, because every word meets it.
bool is_total(std::string_view field) {
  return field.size() >= 5 && (field.back() | 0x20) == 'l' &&
         spells(field.substr(field.size() - 5), "total");
}

}  // namespace

Parser::Parser(const Plan& plan, const Options& options)
    : plan_(plan),
      options_(options),
      largest_(options.precision == Precision::float32 ? FLT_MAX : DBL_MAX),
      places_(plan.roles.size(), -1),
      needed_fields_(plan.layout.least_width),
      reader_(plan.delimiter),
      row_(plan.columns.size()) {
  for (std::size_t place = 0; place < plan.columns.size(); ++place) {
    places_[plan.columns[place].index] = static_cast<int>(place);
    needed_fields_ = std::max(needed_fields_, plan.columns[place].index + 1);
  }
  for (const char c : {plan.delimiter, plan.delimiter == ' ' ? '\t' : '"', '"', '\n', '\r'}) {
    ends_field_[static_cast<unsigned char>(c)] = true;
  }
}

void Parser::watch_digits(double magnitude, std::string_view field) {
  if (magnitude >= exact_integers && !batch_.long_integers) [[unlikely]] {
    batch_.long_integers = std::ranges::none_of(field, [](char c) { return c == 'e' || c == 'E'; });
  }
}

/// Gives the end of the field that starts at `at`, or null if its quotes are not a simple pair.
const char* Parser::scan_field(const char* at, std::size_t column) {
  const bool quoted = *at == '"';
  const char* start = quoted ? ++at : at;
  if (quoted) {
    while (*at != '"' && !is_line_break(*at)) ++at;
    if (*at != '"') return nullptr;
  } else {
    while (!ends_field_[static_cast<unsigned char>(*at)]) ++at;
  }
  fields_.emplace_back(column, trimmed({start, at}));
  return quoted ? at + 1 : at;
}

/// Nearly every row is one line of bare numbers and simple words. Converting those where they lie
/// is several times as fast as libcsv, which copies each byte. Any other row is left for libcsv.
[[gnu::flatten]] bool Parser::scan_plain_row(Cursor& cursor) {
  const char delimiter = plan_.delimiter;
  const char other_blank = delimiter == '\t' ? ' ' : '\t';
  const auto skip_blanks = [other_blank](const char* at) {
    while (*at == ' ' || *at == other_blank) ++at;
    return at;
  };
  const fast_float::parse_options format(fast_float::chars_format::general, plan_.decimal);
  const bool bare_numbers = plan_.decimal != delimiter;
  const char* const end = cursor.text.data() + cursor.text.size();

  fields_.clear();
  const char* at = cursor.text.data();
  std::size_t column = 0;
  for (const int place : places_) {
    const char* stop = nullptr;
    at = skip_blanks(at);
    if (place >= 0 && bare_numbers) {
      double value = 0;
      // Signs are as good as random, so they are kept from fast_float, which branches on them.
      const int minus = *at == '-' ? 1 : 0;
      const auto number = fast_float::from_chars_advanced(at + minus, end, value, format);
      row_[place] = value * (1 - 2 * minus);
      const bool sound = number.ec == std::errc() && at[minus] != '-' && value <= largest_;
      if (sound) watch_digits(value, {at, number.ptr});
      if (sound && ends_field_[static_cast<unsigned char>(*number.ptr)]) stop = number.ptr;
    }
    if (stop == nullptr) stop = scan_field(at, column);
    if (stop == nullptr) return false;
    ++column;
    if (*stop == delimiter && delimiter != ' ') {
      at = stop + 1;
      continue;
    }
    at = skip_blanks(stop);
    if (is_line_break(*at)) {
      const auto is_empty = [](const auto& field) { return field.second.empty(); };
      if (column < needed_fields_) return false;
      if (fields_.size() == column && std::ranges::all_of(fields_, is_empty)) return false;
      cursor.text = {at, end};
      cursor.take_line();
      return true;
    }
    if (delimiter != ' ' || at == stop) return false;
  }
  return false;
}

void Parser::fail(std::int64_t line, std::size_t column, std::string_view why) const {
  throw Error(
      fmt::format("line {}, column {}: {}", line, plan_.layout.columns[column].label(), why));
}

std::string Parser::explain(std::string_view field, CellKind kind) const {
  const std::string text = excerpt(field);
  switch (kind) {
    case CellKind::missing:
      return fmt::format("the value is missing{}: give --drop-missing to skip such rows",
                         text.empty() ? "" : fmt::format(" (\"{}\")", text));
    case CellKind::other_format:
      if (options_.decimal) {
        return fmt::format("\"{}\" is not a number with the decimal mark '{}'", text,
                           plan_.decimal);
      }
      return fmt::format(
          "\"{}\" has thousands separators, or a decimal mark other than '{}': correct it, or give "
          "--decimal point or --decimal comma",
          text, plan_.decimal);
    case CellKind::infinite:
      return fmt::format("\"{}\" is not a finite number", text);
    case CellKind::number:
      return fmt::format("\"{}\" is too large for float32", text);
    case CellKind::word:
      break;
  }
  return fmt::format(
      "\"{}\" is not a number: correct it, or {}", text,
      options_.columns ? "take the column out of --columns" : "pick other columns with --columns");
}

RowKind Parser::convert_fields(std::int64_t line) {
  RowKind kind = RowKind::kept;
  for (const auto& [column, field] : fields_) {
    const Role role = plan_.roles[column];
    if (role == Role::number) {
      const Cell cell = parse_cell(field, {plan_.decimal, plan_.grouped[column]});
      if (cell.kind == CellKind::number && std::abs(cell.value) <= largest_) {
        row_[places_[column]] = cell.value;
        watch_digits(std::abs(cell.value), field);
      } else if (cell.kind == CellKind::missing && options_.drop_missing) {
        kind = RowKind::left_out;
      } else {
        fail(line, column, explain(field, cell.kind));
      }
    } else if (role != Role::ignored && could_be_number(field) && is_numeric(field)) {
      fail(line, column,
           fmt::format("\"{}\" is a number in a column that {}: pick the columns with --columns",
                       excerpt(field),
                       role == Role::text ? "is mostly text" : "has no values in the first rows"));
    } else if (is_total(field)) {
      batch_.subtotals.add(line);
    }
  }
  if (kind == RowKind::kept && options_.weights && row_.back() < 0) {
    fail(line, plan_.columns.back().index, fmt::format("the weight {} is negative", row_.back()));
  }
  return kind;
}

void Parser::count(RowKind kind) {
  if (batch_.runs.empty() || batch_.runs.back().first != kind) batch_.runs.emplace_back(kind, 0);
  ++batch_.runs.back().second;
}

/// Counts a comment or an empty row, and gives whether the record is one.
bool Parser::skip_row(const Record& record) {
  if (record.filled_width() > 0) {
    if (!plan_.layout.is_comment(record) || has_number(record)) return false;
    count(RowKind::blank);
  } else if (record.blank && !plan_.blank_is_missing) {
    count(RowKind::blank);
  } else if (!record.blank && plan_.blank_is_missing && record.fields.size() == 1) {
    return false;  // "", which is how pandas writes a lone missing value
  } else {
    count(RowKind::left_out);
    batch_.gaps.add(record.line);
    ++batch_.last_gaps;
  }
  return true;
}

const Batch& Parser::parse(Cursor cursor) {
  batch_.values.clear();
  batch_.weights.clear();
  batch_.runs.clear();
  batch_.rows = batch_.dropped_rows = batch_.last_gaps = 0;
  batch_.gaps = batch_.line_breaks = batch_.subtotals = {};
  batch_.last_row = {};
  const std::int64_t first_line = cursor.line;
  Record record;
  while (!cursor.text.empty()) {
    const Cursor start = cursor;
    if (!scan_plain_row(cursor)) {
      reader_.read(cursor, record);
      if (skip_row(record)) continue;
      if (cursor.line > start.line + 1) batch_.line_breaks.add(start.line);
      plan_.layout.check_width(record);
      fields_.clear();
      for (std::size_t i = 0; i < places_.size(); ++i) fields_.emplace_back(i, record.field(i));
    }
    batch_.last_row = start;
    batch_.last_gaps = 0;
    const RowKind kind = convert_fields(start.line);
    count(kind);
    ++(kind == RowKind::kept ? batch_.rows : batch_.dropped_rows);
    if (kind != RowKind::kept) continue;
    batch_.values.insert(batch_.values.end(), row_.begin(),
                         row_.end() - (options_.weights ? 1 : 0));
    if (options_.weights) batch_.weights.push_back(row_.back());
  }
  batch_.lines = cursor.line - first_line;
  return batch_;
}

}  // namespace table
