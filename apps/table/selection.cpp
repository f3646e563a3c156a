#include "selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "cell.hpp"
#include "records.hpp"

namespace table {
namespace {

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// Enough of the header to spot a slip by.
std::string list_names(std::span<const Column> all) {
  constexpr std::size_t most = 20;
  std::vector<std::string> names;
  for (const Column& column : all) {
    if (!column.name.empty()) names.push_back(excerpt(column.name));
  }
  if (names.empty()) return "the table has no header";
  if (names.size() > most) {
    names.resize(most);
    names.emplace_back("...");
  }
  return fmt::format("the header has {}", fmt::join(names, ", "));
}

std::span<const Column> resolve(std::string_view option, std::string_view item,
                                std::span<const Column> all) {
  const std::size_t dash = item.find('-');
  const auto first = whole_number(item.substr(0, dash));
  auto last = dash == std::string_view::npos ? first : whole_number(item.substr(dash + 1));
  if (first && dash == item.size() - 1) last = std::max(*first, all.size());
  const auto matches = item.empty() ? 0 : std::ranges::count(all, item, &Column::name);
  // A name such as 2019 is a name if it cannot be a position.
  if (first && last && (matches == 0 || (*first >= 1 && *last <= all.size()))) {
    if (*first > *last) throw Error(fmt::format("{}: the range {} runs backwards", option, item));
    if (*first < 1 || *last > all.size()) {
      throw Error(fmt::format("{}: {} is outside the table, whose columns are 1-{}", option, item,
                              all.size()));
    }
    return all.subspan(*first - 1, *last - *first + 1);
  }
  if (matches == 0) {
    throw Error(fmt::format("{}: \"{}\" is not a number, a range such as 1-4, or a name: {}",
                            option, item, list_names(all)));
  }
  if (matches > 1) {
    throw Error(
        fmt::format("{}: {} columns are named \"{}\": give a number", option, matches, item));
  }
  return {std::ranges::find(all, item, &Column::name), 1};
}

Record split(std::string_view list) {
  Record items;
  try {
    Cursor cursor{list};
    RecordReader(',').read(cursor, items);
  } catch (const Error&) {
    throw Error(fmt::format("--columns: a quote is out of place in {}", list));
  }
  if (items.filled_width() == 0) throw Error("--columns: the list is empty");
  return items;
}

}  // namespace

std::vector<Column> select_columns(std::string_view list, std::span<const Column> all,
                                   const std::optional<Column>& weights) {
  std::vector<Column> selected;
  std::vector<bool> taken(all.size());
  for (const std::string& item : split(list).fields) {
    for (const Column& column : resolve("--columns", item, all)) {
      if (taken[column.index]) {
        throw Error(fmt::format("--columns: column {} is listed twice", column.label()));
      }
      taken[column.index] = true;
      if (!weights || column.index != weights->index) selected.push_back(column);
    }
  }
  if (selected.empty()) throw Error("--columns: the list has only the weights");
  return selected;
}

Column select_weights(std::string_view item, std::span<const Column> all) {
  const std::span<const Column> columns = resolve("--weights", item, all);
  if (columns.size() > 1) throw Error(fmt::format("--weights: {} is more than one column", item));
  return columns[0];
}

std::vector<Column> find_names(std::span<const std::string> names, std::span<const Column> all) {
  std::multimap<std::string_view, const Column*> unused;
  for (const Column& column : all) unused.emplace(column.name, &column);
  std::vector<Column> selected;
  for (const std::string& name : names) {
    const auto match = unused.lower_bound(name);
    if (match == unused.end() || match->first != name) break;
    selected.push_back(*match->second);
    unused.erase(match);
  }
  return selected;
}

std::vector<Column> select_names(std::span<const std::string> names, std::span<const Column> all) {
  std::vector<Column> found = find_names(names, all);
  if (found.size() == names.size()) return found;
  throw Error(fmt::format(
      "the centres have a column \"{}\", but {}: give --columns to pair them by position",
      excerpt(names[found.size()]), list_names(all)));
}

}  // namespace table
