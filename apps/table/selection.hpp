// The syntax of --columns.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "table.hpp"

namespace table {

/// The columns that a list such as "1-4,7,mass,9-" picks out of `all`, in the list's order, but for
/// the one that holds the weights.
std::vector<Column> select_columns(std::string_view list, std::span<const Column> all,
                                   const std::optional<Column>& weights = {});

/// The one column with this number or name.
Column select_weights(std::string_view item, std::span<const Column> all);

/// The columns with these names, in this order, up to the first name that is absent. A repeated
/// name picks its columns in turn.
std::vector<Column> find_names(std::span<const std::string> names, std::span<const Column> all);

/// The same, but it throws for a name that is absent.
std::vector<Column> select_names(std::span<const std::string> names, std::span<const Column> all);

}  // namespace table
