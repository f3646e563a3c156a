#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

using Group = std::vector<const Declarator*>;

/// The macro that takes the place of a variable's storage class.
std::string_view storage_of(const Draft& draft, const Declarator& variable) {
  const Space space = variable.type.space;
  if (variable.level == Level::file) return "OA_CL_DATA";
  if (space == Space::local && variable.initialiser.end != 0) {
    draft.fail(variable.name, fmt::format("the __local variable '{}' cannot have an initialiser",
                                          draft[variable.name].text));
  }
  if (space == Space::global) {
    draft.fail(variable.name,
               fmt::format("'{}' cannot be __global; only what a pointer points to can",
                           draft[variable.name].text));
  }
  if (space == Space::local) return "OA_CL_SHARED";
  // Otherwise each work-item would copy a table to its stack.
  return space == Space::constant && variable.type.is_array ? "static constexpr" : "";
}

/// C++ forbids a jump into the scope of a variable that has an initialiser.
class Jumps {
 public:
  Jumps(const Draft& draft, const Declarations& names) {
    std::multimap<std::string_view, std::size_t> gotos;
    std::vector<std::size_t> switches;
    std::vector<std::size_t> blocks;
    block_ends_.resize(draft.size(), draft.size());
    for (std::size_t at = 0; at < draft.size(); ++at) {
      if (blocks.empty()) gotos.clear();
      while (!switches.empty() && draft.skip(draft.skip(switches.back() + 1)) <= at)
        switches.pop_back();
      if (draft.is(at, "{")) blocks.push_back(draft.partner(at));
      if (!blocks.empty()) block_ends_[at] = blocks.back();
      if (draft.is(at, "}") && !blocks.empty()) blocks.pop_back();
      if (draft.is(at, "switch")) switches.push_back(at);
      if (draft.is(at - 1, "goto")) gotos.emplace(draft[at].text, at);
      if (draft.is_any(at, "case default") && !switches.empty())
        jumps_.push_back({switches.back(), at});
      if (draft.is(at + 1, ":") && !names.ends_operand(at - 1) && gotos.contains(draft[at].text)) {
        jumps_.push_back({gotos.lower_bound(draft[at].text)->second, at});
      }
    }
  }

  [[nodiscard]] bool pass(std::size_t at) const {
    const auto first = std::ranges::upper_bound(jumps_, at, {}, &TokenRange::end);
    const auto last = std::ranges::upper_bound(jumps_, block_ends_[at], {}, &TokenRange::end);
    return std::any_of(first, last, [&](TokenRange jump) { return jump.begin < at; });
  }

 private:
  std::vector<TokenRange> jumps_;  ///< forward ones, by target
  std::vector<std::size_t> block_ends_;
};

/// `T a, b;` as `T a; T b;`, each with its storage class.
void separate(Draft& draft, const Group& group) {
  const TokenRange shared = group[0]->specifiers;
  Tokens specifiers = draft.render(shared);
  for (Token& token : specifiers) token.place = {};
  std::erase_if(specifiers, [](const Token& token) { return token.kind == Token::Kind::pragma; });
  for (std::size_t n = 1; n < group.size(); ++n) {
    const std::size_t comma = group[n]->range.begin - 1;
    draft.replace(comma, ";");
    draft.insert_after(comma, storage_of(draft, *group[n]));
    draft.insert_after(comma, specifiers);
  }
}

void place(Draft& draft, const Group& group, const Jumps& jumps) {
  const TokenRange shared = group[0]->specifiers;
  const std::string_view storage = storage_of(draft, *group[0]);
  const bool is_mixed = std::ranges::any_of(
      group, [&](const Declarator* variable) { return storage_of(draft, *variable) != storage; });
  for (std::size_t at = shared.begin; at < shared.end; at = draft.skip(at)) {
    if (draft.is_any(at, "static extern")) draft.remove(at);
  }

  const auto can_assign = [&](const Declarator* variable) {
    return variable->initialiser.end != 0 && !variable->type.is_array &&
           storage_of(draft, *variable).empty();
  };
  const bool is_jumped = !draft.is(shared.begin - 1, "(") && jumps.pass(shared.begin) &&
                         std::ranges::any_of(group, can_assign);
  if (is_mixed || is_jumped) separate(draft, group);
  for (const Declarator* variable : group) {
    if (!is_jumped || !can_assign(variable)) continue;
    // The variable becomes `oa_bare<T>`, which is not const, and is then assigned to.
    const std::string name = draft.spelling(variable->name);
    const std::size_t start = variable == group[0] ? shared.begin : variable->range.begin - 1;
    if (variable == group[0])
      draft.insert_before(start, "typedef");
    else
      draft.replace(start, "; typedef");
    draft.replace(variable->name, fmt::format("oa_type_of_{}", variable->name));
    draft.replace(variable->range.end,
                  fmt::format("; oa_bare<oa_type_of_{0}> {1}; {1} =", variable->name, name));
  }
  draft.insert_before(shared.begin, storage);

  // In C, a loop's body may declare its counter's name again.
  const std::size_t body = draft.skip(shared.begin - 1);
  if (draft.is(shared.begin - 2, "for") && draft.is(body, "{")) {
    draft.surround({body, draft.skip(body)}, "{", "}");
  }
}

}  // namespace

void place_variables(Draft& draft, const Declarations& names) {
  std::map<std::size_t, Group> groups;
  for (const Declarator& declared : names.all()) {
    if ((declared.level == Level::file || declared.level == Level::block) &&
        !declared.is_function && !declared.is_typedef && declared.name != nowhere) {
      groups[declared.specifiers.begin].push_back(&declared);
    }
  }
  const Jumps jumps(draft, names);
  for (const auto& [begin, group] : groups) place(draft, group, jumps);
}

}  // namespace omniarray::detail::cpp
