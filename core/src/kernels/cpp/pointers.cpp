#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// A value without a variable may be a null pointer, which must stay a constant.
void convert(Draft& draft, const Declarations& names, TokenRange value) {
  for (std::size_t at = value.begin; at < value.end; ++at) {
    const bool is_variable = names.meaning(at) != nullptr && !names.starts_type(at);
    if (draft.is(value.begin, "{")) return;
    if (is_variable || draft.is(at, "void") || draft[at].kind == Token::Kind::string) {
      return draft.surround(value, "oa_pointer(", ")");
    }
  }
}

}  // namespace

void convert_pointers(Draft& draft, const Declarations& names) {
  std::set<std::string_view> pointer_members;
  for (const Declarator& declared : names.all()) {
    if (!declared.type.is_pointer) continue;
    if (declared.level == Level::members) pointer_members.insert(draft[declared.name].text);
  }
  for (const Declarator& function : names.all()) {
    // Backwards, so that inner conversions come first.
    for (std::size_t at = function.body.end; at-- > function.body.begin;) {
      const Declarator* declared = names.meaning(at);
      if (draft.is(at, "return") && function.type.is_pointer) {
        convert(draft, names, {at + 1, draft.expression_end(at + 1)});
      } else if (declared != nullptr && declared->name == at) {
        if (declared->type.is_pointer) convert(draft, names, declared->initialiser);
      } else if (declared != nullptr && declared->is_function && draft.is(at + 1, "(")) {
        const std::vector<TokenRange> arguments = draft.items(at + 1);
        for (std::size_t n = 0; n < std::min(arguments.size(), declared->parameters.size()); ++n) {
          if (declared->parameters[n]->type.is_pointer) convert(draft, names, arguments[n]);
        }
      } else if (draft.is(at + 1, "=") && !draft.is(at - 1, "*") &&
                 (declared != nullptr
                      ? declared->type.is_pointer
                      : pointer_members.contains(draft[at].text) && names.ends_operand(at - 2))) {
        convert(draft, names, {at + 2, draft.expression_end(at + 2)});
      }
    }
  }
}

}  // namespace omniarray::detail::cpp
