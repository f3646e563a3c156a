// The syntax of --columns.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "table.hpp"

namespace table {

/// The columns that a list such as "1-4,7,mass" picks out of `all`, in the list's order.
std::vector<Column> select_columns(std::string_view list, std::span<const Column> all);

}  // namespace table
