// In C an enum is an integer type, and a tag declared inside a struct is visible outside it.
#include <fmt/core.h>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// The `{` of the struct, union or enum whose keyword is at `at`.
std::size_t body_of(const Draft& draft, std::size_t at) {
  const std::size_t open = draft.is_word(at + 1) ? at + 2 : at + 1;
  return draft.is_any(at, "struct union enum") && draft.is(open, "{") ? open : nowhere;
}

/// g++ would ignore the attribute, since the prelude's vectors have constructors.
void refuse_packed_vectors(const Draft& draft, const Declarations& names) {
  std::set<std::string_view> holders;  // tags and typedefs of structs with vectors inside
  for (const Declarator& declared : names.all()) {
    for (std::size_t at = declared.specifiers.begin; at < declared.specifiers.end; ++at) {
      const std::size_t open = body_of(draft, at);
      const std::size_t end = open == nowhere ? at + 1 : draft.skip(open);
      bool holds = false;
      for (std::size_t i = at; i < end; ++i) {
        holds |=
            (names.names_vector(i) || holders.contains(draft[i].text)) && !draft.is(i + 1, "*");
      }
      if (!holds) continue;
      if (declared.is_typedef) holders.insert(draft[declared.name].text);
      if (open == nowhere) continue;
      if (draft.is_word(at + 1)) holders.insert(draft[at + 1].text);
      if (draft.is_packed(at + 1) || draft.is_packed(end)) {
        draft.fail(at, "a packed struct cannot hold a vector; use an array with vload and vstore");
      }
    }
  }
}

/// Moves the definitions in `range` to the end of `moved`, inner ones first.
void hoist(Draft& draft, TokenRange range, bool is_nested, Tokens& moved) {
  for (std::size_t at = range.begin; at < range.end; ++at) {
    const std::size_t open = body_of(draft, at);
    if (open == nowhere) continue;
    const std::size_t end = draft.skip(open);
    const bool is_enum = draft.is(at, "enum");
    const bool has_tag = open == at + 2;
    hoist(draft, {open + 1, end}, /*is_nested=*/true, moved);
    // An attribute after the brace would be left behind.
    if (is_enum || (is_nested && has_tag && !draft.has_attributes(end))) {
      const std::string tag = has_tag ? draft.spelling(at + 1) : fmt::format("oa_enum_{}", at);
      if (!has_tag) draft.insert_after(at, tag);
      append(moved, draft.render({at, end}));
      append(moved, generated(";"));
      draft.erase({at, end});
      if (!is_enum)
        draft.replace(at, fmt::format("{} {}", draft[at].text, tag));
      else if (!draft.is(end, ";"))
        draft.replace(at, fmt::format("oa_enum<{}>", tag));
    }
    at = end - 1;
  }
}

}  // namespace

void rewrite_types(Draft& draft, const Declarations& names) {
  bool has_packed = false;
  for (std::size_t at = 0; at < draft.size(); ++at) {
    has_packed |= draft.is_packed(at);
    if (!draft.is(at, "enum") || !draft.is_word(at + 1) || draft.is(at + 2, "{")) continue;
    draft.replace(at, "oa_enum<");
    draft.insert_after(at + 1, ">");
  }
  if (has_packed) refuse_packed_vectors(draft, names);

  for (const Declarator& declared : names.all()) {
    const bool is_first = declared.range.begin == declared.specifiers.end;
    if (!is_first || declared.level == Level::members || declared.level == Level::parameters)
      continue;
    Tokens moved;
    hoist(draft, declared.specifiers, /*is_nested=*/false, moved);
    if (!moved.empty()) draft.insert_ahead(declared.specifiers.begin, moved);
  }
}

}  // namespace omniarray::detail::cpp
