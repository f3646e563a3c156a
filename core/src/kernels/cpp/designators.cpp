// Designated initialisers, which C++17 lacks.
#include <fmt/core.h>

#include <algorithm>

#include "kernels/cpp/passes.hpp"
#include "kernels/source/constant.hpp"

namespace omniarray::detail::cpp {
namespace {

/// The most elements that array designators may skip, since each is written out.
constexpr std::int64_t max_index = 1 << 16;

void fill_members(Draft& draft, const std::vector<TokenRange>& items) {
  for (const TokenRange item : items) {
    std::size_t equals = item.begin;
    while (equals < item.end && !draft.is(equals, "=")) equals = draft.skip(equals);
    if (!draft.is(item.begin, ".") || equals == item.end) {
      draft.fail(item.begin, "if one member in braces is named, as in '.x = 1', all must be");
    }
    draft.surround(item, "oa_initialise(oa_value", ");");
    draft.replace(equals, ",");
    if (draft.is(item.end, ",")) draft.remove(item.end);
  }
}

void fill_gaps(Draft& draft, const std::vector<TokenRange>& items) {
  std::int64_t next = 0;
  for (const TokenRange item : items) {
    ++next;
    if (!draft.is(item.begin, "[")) continue;
    const std::size_t equals = draft.skip(item.begin);
    Tokens index;
    for (std::size_t at = item.begin + 1; at + 1 < equals; ++at) index.push_back(draft[at]);
    const std::optional<Integer> position = evaluate_constant(index);
    if (!position || position->value < next - 1 || position->value > max_index ||
        !draft.is(equals, "=")) {
      draft.fail(item.begin, fmt::format("an array designator must be '[n] =' with a plain number, "
                                         "in rising order and at most {}",
                                         max_index));
    }
    draft.erase({item.begin, equals + 1});
    for (; next <= position->value; ++next) draft.insert_after(item.begin, "{},");
  }
}

}  // namespace

void rewrite_designators(Draft& draft, const Declarations& names) {
  std::vector<bool> is_in_function(draft.size());
  for (const Declarator& function : names.all()) {
    for (std::size_t at = function.body.begin; at < function.body.end; ++at)
      is_in_function[at] = true;
  }
  for (std::size_t open = draft.size(); open-- > 0;) {
    if (!draft.is(open, "{")) continue;
    const std::vector<TokenRange> items = draft.items(open);
    const auto has = [&](std::string_view start) {
      return std::ranges::any_of(items,
                                 [&](TokenRange item) { return draft.is(item.begin, start); });
    };
    if (has("[")) {
      fill_gaps(draft, items);
    } else if (has(".")) {
      fill_members(draft, items);
      // A compound literal's type ends in `>`, and takes the filler in parentheses.
      const bool is_literal = draft.is(open - 1, ")");
      draft.replace(open, fmt::format("{}oa_designated([{}](auto& oa_value) {{",
                                      is_literal ? "(" : "", is_in_function[open] ? "&" : ""));
      draft.replace(draft.partner(open), is_literal ? "}))" : "})");
    }
  }
}

}  // namespace omniarray::detail::cpp
