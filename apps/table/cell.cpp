#include "cell.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

namespace table {
namespace {

using namespace std::string_view_literals;

constexpr std::array missing_markers{""sv,     "na"sv,  "n/a"sv,  "#n/a"sv, "#na"sv,    "<na>"sv,
                                     "n.a."sv, "nan"sv, "-nan"sv, "null"sv, "none"sv,   "\\n"sv,
                                     "?"sv,    "."sv,   "-"sv,    "--"sv,   "\u2013"sv, "\u2014"sv};
constexpr std::string_view minus_sign = "\u2212";
constexpr std::string_view digits = "0123456789";

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Drops the separators from "1,234,567.5". Gives nothing unless they make groups of three.
std::optional<std::string> ungroup(std::string_view field, char decimal) {
  const std::size_t lead = field.find_first_not_of(digits);
  if (lead == 0 || lead > 3 || field.starts_with('0')) return std::nullopt;
  std::string plain(field.substr(0, lead));
  field.remove_prefix(lead);
  // The last two are the no-break spaces that French spreadsheets write.
  for (const auto separator :
       {decimal == '.' ? ","sv : "."sv, " "sv, "'"sv, "\u00a0"sv, "\u202f"sv}) {
    if (!field.starts_with(separator)) continue;
    while (take_prefix(field, separator)) {
      if (std::min(field.find_first_not_of(digits), field.size()) != 3) return std::nullopt;
      plain += field.substr(0, 3);
      field.remove_prefix(3);
    }
    return plain += field;
  }
  return std::nullopt;
}

std::optional<double> parse_magnitude(std::string_view field, char decimal) {
  if (field.starts_with('-')) return std::nullopt;
  double value = 0;
  const char* end = field.data() + field.size();
  const auto result = fast_float::from_chars_advanced(
      field.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal));
  // Out of range, the value is still right: 0 or infinity.
  if (result.ec == std::errc::invalid_argument) return std::nullopt;
  if (result.ptr == end) return value;
  // Fortran writes 1.0D+00. Without the point and the sign, it is more likely a code.
  const std::string_view lead(field.data(), result.ptr);
  const std::string_view rest(result.ptr, end);
  const bool fortran = spells(rest.substr(0, 2), "d+") || spells(rest.substr(0, 2), "d-");
  if (!fortran || lead.find(decimal) == std::string_view::npos) return std::nullopt;
  return parse_magnitude(std::string(lead).append("e").append(rest.substr(1)), decimal);
}

std::optional<double> parse_number(std::string_view field, NumberFormat format) {
  const bool negative = take_prefix(field, "-") || take_prefix(field, minus_sign);
  if (!negative) take_prefix(field, "+");
  auto magnitude = parse_magnitude(field, format.decimal);
  if (!magnitude && format.grouped) {
    if (const auto plain = ungroup(field, format.decimal)) {
      magnitude = parse_magnitude(*plain, format.decimal);
    }
  }
  if (!magnitude || std::isnan(*magnitude)) return std::nullopt;
  return negative ? -*magnitude : *magnitude;
}

}  // namespace

bool spells(std::string_view field, std::string_view lower_case) {
  return std::ranges::equal(field, lower_case, {},
                            [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

std::string_view trimmed(std::string_view field) {
  for (std::size_t size = 0; size != field.size();) {
    size = field.size();
    for (const auto blank : {" "sv, "\t"sv, "\u00a0"sv}) {
      take_prefix(field, blank);
      if (field.ends_with(blank)) field.remove_suffix(blank.size());
    }
  }
  return field;
}

std::string excerpt(std::string_view field) {
  std::size_t end = std::min<std::size_t>(field.size(), 60);
  while (end > 0 && end < field.size() && (field[end] & 0xC0) == 0x80) --end;  // within a character
  std::string text(field.substr(0, end));
  std::ranges::replace(text, '\n', ' ');
  return end < field.size() ? text + "..." : text;
}

bool is_numeric(std::string_view field) {
  return parse_number(field, {'.', true}) || parse_number(field, {',', true});
}

bool is_digits(std::string_view field) {
  return !field.empty() && field.find_first_not_of(digits) == std::string_view::npos;
}

bool is_word(std::string_view field) { return parse_cell(field, {}).kind == CellKind::word; }

Cell parse_cell(std::string_view field, NumberFormat format) {
  if (const auto value = parse_number(field, format)) {
    return {std::isinf(*value) ? CellKind::infinite : CellKind::number, *value};
  }
  if (std::ranges::any_of(missing_markers, [&](auto marker) { return spells(field, marker); })) {
    return {CellKind::missing};
  }
  return {is_numeric(field) ? CellKind::other_format : CellKind::word};
}

}  // namespace table
