#include <fmt/core.h>

#include <map>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// The prelude's work_items.h gives each an oa_item as its first parameter.
constexpr std::string_view item_built_ins =
    "get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups "
    "get_global_offset get_work_dim barrier wait_group_events async_work_group_copy "
    "async_work_group_strided_copy";

bool asks_item(const Draft& draft, const Declarations& names, std::size_t at) {
  return names.calls_built_in(at) && draft.is_any(at, item_built_ins);
}

bool calls_function(const Draft& draft, const Declarations& names, std::size_t at) {
  const Declarator* declared = names.meaning(at);
  return declared != nullptr && declared->is_function && declared->name != at &&
         draft.is(at + 1, "(");
}

/// The functions that ask about their work-item, themselves or through others.
std::set<std::string_view> item_users(const Draft& draft, const Declarations& names,
                                      bool has_grid) {
  std::multimap<std::string_view, std::string_view> callers;
  std::vector<std::string_view> pending;
  for (const Declarator& function : names.all()) {
    const std::string& name = draft[function.name].text;
    for (std::size_t at = function.body.begin; at < function.body.end; ++at) {
      if (calls_function(draft, names, at)) callers.emplace(draft[at].text, name);
      if (!asks_item(draft, names, at)) continue;
      if (!has_grid) {
        draft.fail(at, fmt::format("{} is only for grid kernels", draft[at].text));
      }
      pending.push_back(name);
    }
  }
  std::set<std::string_view> users;
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (!users.insert(name).second) continue;
    const auto [first, last] = callers.equal_range(name);
    for (auto call = first; call != last; ++call) pending.push_back(call->second);
  }
  return users;
}

bool has_parameters(const Draft& draft, std::size_t open) {
  return !draft.is(open + 1, ")") && !(draft.is(open + 1, "void") && draft.is(open + 2, ")"));
}

void pass_first(Draft& draft, std::size_t open, std::string_view text) {
  const bool has_more = has_parameters(draft, open);
  if (!has_more && draft.is(open + 1, "void")) draft.remove(open + 1);
  draft.insert_after(open, fmt::format("{}{}", text, has_more ? "," : ""));
}

std::string entry_source(const Draft& draft, const Declarator& kernel, bool takes_item) {
  const std::string name = draft.spelling(kernel.name);
  std::string source;
  std::string parameters;
  std::string arguments = takes_item ? ", oa_self" : "";
  for (std::size_t n = 0; has_parameters(draft, kernel.name + 1) && n < kernel.parameters.size();
       ++n) {
    // NVRTC only uses read-only loads if the launched function's own parameter is restricted.
    const Declarator& parameter = *kernel.parameters[n];
    const bool is_restricted = draft.spelling(parameter.name - 1) == "OA_CL_RESTRICT";
    source += fmt::format("typedef oa_parameter_of<{}, decltype({})>::type {} oa_parameter_{};",
                          n + static_cast<int>(takes_item), name,
                          is_restricted ? "OA_CL_RESTRICT" : "", n);
    parameters += fmt::format(", oa_parameter_{0} oa_{0}", n);
    arguments += fmt::format(", oa_{}", n);
  }
  return source + fmt::format("OA_CL_FN void oa_entry(const ::oa_item& oa_self{}) {{ {}({}); }}",
                              parameters, name, arguments.erase(0, 1));
}

}  // namespace

std::string rewrite_functions(Draft& draft, const Declarations& names, const Declarator* kernel) {
  const std::set<std::string_view> users = item_users(draft, names, kernel != nullptr);
  for (std::size_t at = 0; at < draft.size(); ++at) {
    if (draft.is(at, "oa_entry")) draft.replace(at, "oa_word_oa_entry");
    if (asks_item(draft, names, at) ||
        (calls_function(draft, names, at) && users.contains(draft[at].text))) {
      pass_first(draft, at + 1, "oa_self");
    }
  }

  for (const Declarator& function : names.all()) {
    if (!function.is_function || function.is_typedef) continue;
    for (std::size_t at = function.specifiers.begin; at < function.specifiers.end; ++at) {
      if (draft.is_any(at, "static extern inline __inline __inline__ kernel __kernel")) {
        draft.remove(at);
      }
    }
    if (function.level == Level::file && function.range.begin == function.specifiers.end) {
      draft.insert_before(function.specifiers.begin, "OA_CL_FN");
    }
    if (users.contains(draft[function.name].text)) {
      pass_first(draft, function.name + 1, "const ::oa_item& oa_self");
    }
    // C lets a function end without a value, if the caller ignores it.
    if (function.body.end != 0 && !function.type.is_void) {
      draft.insert_before(function.body.end - 1, "return {};");
    }
  }
  if (kernel == nullptr) return {};
  return entry_source(draft, *kernel, users.contains(draft[kernel->name].text));
}

}  // namespace omniarray::detail::cpp
