#include "kernels/cpp/rewrite.hpp"

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail {

Tokens rewrite_as_cpp(const Module& module) {
  using namespace cpp;
  Draft draft(module.tokens());
  const Declarations names(draft);
  const Declarator* kernel = nullptr;
  for (const Declarator& declared : names.all()) {
    if (declared.is_kernel && declared.is_function) kernel = &declared;
  }

  respell_words(draft, names);
  rewrite_literals(draft, names);
  const std::string swizzles = rewrite_swizzles(draft, names);
  guard_operators(draft, names);
  rewrite_choices(draft, names);
  convert_pointers(draft, names);
  rewrite_built_in_calls(draft, names);
  if (kernel != nullptr) mark_steps(draft, names);
  mark_sums(draft, names);
  rewrite_designators(draft, names);
  const std::string entry = rewrite_functions(draft, names, kernel);
  rewrite_types(draft, names);
  place_variables(draft, names);

  // In an inner namespace, the user's names hide the built-ins, which hide the compiler's own.
  Tokens tokens = generated("namespace oa_builtin { " + swizzles + " namespace oa_user {");
  append(tokens, draft.render({0, draft.size()}));
  append(tokens, generated(entry + "} } namespace oa_cl = oa_builtin::oa_user;"));
  return tokens;
}

}  // namespace omniarray::detail
