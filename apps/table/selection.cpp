#include "selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "records.hpp"

namespace table {
namespace {

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

std::span<const Column> resolve(std::string_view item, std::span<const Column> all) {
  const std::size_t dash = item.find('-');
  const auto first = whole_number(item.substr(0, dash));
  const auto last = dash == std::string_view::npos ? first : whole_number(item.substr(dash + 1));
  if (first && last) {
    if (*first > *last) throw Error(fmt::format("--columns: the range {} runs backwards", item));
    if (*first < 1 || *last > all.size()) {
      throw Error(fmt::format("--columns: {} is outside the table, whose columns are 1-{}", item,
                              all.size()));
    }
    return all.subspan(*first - 1, *last - *first + 1);
  }
  const auto matches = item.empty() ? 0 : std::ranges::count(all, item, &Column::name);
  if (matches == 0) {
    throw Error(fmt::format(
        "--columns: \"{}\" is not a number, a range such as 1-4, or a name in the header", item));
  }
  if (matches > 1) {
    throw Error(
        fmt::format("--columns: {} columns are named \"{}\": give a number", matches, item));
  }
  return {std::ranges::find(all, item, &Column::name), 1};
}

Record split(std::string_view list) {
  Record items;
  try {
    if (RecordReader({list}, ',').next(items)) return items;
  } catch (const Error&) {
    throw Error(fmt::format("--columns: a quote is out of place in {}", list));
  }
  throw Error("--columns: the list is empty");
}

}  // namespace

std::vector<Column> select_columns(std::string_view list, std::span<const Column> all) {
  std::vector<Column> selected;
  std::vector<bool> taken(all.size());
  for (const std::string& item : split(list).fields) {
    for (const Column& column : resolve(item, all)) {
      if (taken[column.index]) {
        throw Error(fmt::format("--columns: column {} is listed twice", column.label()));
      }
      taken[column.index] = true;
      selected.push_back(column);
    }
  }
  return selected;
}

}  // namespace table
