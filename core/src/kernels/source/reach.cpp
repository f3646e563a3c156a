#include "kernels/source/reach.hpp"

#include <algorithm>

#include "kernels/source/builtins.hpp"
#include "kernels/source/declarations.hpp"
#include "kernels/source/edits.hpp"

namespace omniarray::detail {
namespace {

/// By declaration. A local name that hides one at file scope keeps that too, which is harmless.
std::vector<bool> find_reached(const Module& module, const Target& target) {
  const std::vector<Declaration>& declarations = module.declarations();
  const TokenSpan tokens = module.tokens();
  const auto is_function = [&](const std::string& name) {
    const Symbol* symbol = module.file_scope().find(name);
    return symbol != nullptr && symbol->kind == Symbol::Kind::function;
  };
  std::unordered_map<std::string, std::vector<std::size_t>> unreached;
  std::vector<std::string> roots = target.entries;
  for (std::size_t i = 0; i < declarations.size(); ++i) {
    for (const std::string& name : declarations[i].names) {
      unreached[name].push_back(i);
      if (name.starts_with("oa_") && !is_function(name)) roots.push_back(name);
    }
    if (tokens[declarations[i].whole.begin].is("_Static_assert")) unreached[""].push_back(i);
  }

  std::vector<bool> is_reached(declarations.size());
  std::vector<std::size_t> unread;
  const auto reach = [&](const std::string& name) {
    const auto entry = unreached.extract(name);
    if (entry) unread.insert(unread.end(), entry.mapped().begin(), entry.mapped().end());
  };
  reach("");
  for (const std::string& name : roots) reach(name);
  while (!unread.empty()) {
    const std::size_t index = unread.back();
    unread.pop_back();
    if (is_reached[index]) continue;
    is_reached[index] = true;
    for (std::size_t at = declarations[index].whole.begin; at < declarations[index].whole.end;
         ++at) {
      if (tokens[at].kind != Token::Kind::word) continue;
      const bool is_tag = at > 0 && is_among(tokens[at - 1].text, "struct union enum");
      if (is_tag || is_called(tokens, at) || !is_function(tokens[at].text)) reach(tokens[at].text);
    }
  }
  return is_reached;
}

/// Takes away what only a kernel may have.
void demote(Edits& edits, const Module& module, const Function& kernel) {
  const TokenSpan tokens = module.tokens();
  const std::size_t head_end = kernel.is_defined() ? kernel.body.begin : kernel.whole.end;
  for (std::size_t at = kernel.whole.begin; at < head_end; ++at) {
    const std::size_t begin = at;
    if (is_attribute(tokens[at])) at = matching(tokens, at + 1);
    if (at != begin || is_among(tokens[at].text, "kernel __kernel")) edits.erase({begin, at + 1});
  }
  for (std::size_t at = kernel.body.begin; at < kernel.body.end; ++at) {
    if (space_named(tokens[at].text) != Space::local) continue;
    std::size_t after = at;
    while (tokens[after].kind == Token::Kind::word) ++after;
    if (tokens[after].is("*")) continue;
    fail_at(tokens[at].place,
            fmt::format("kernel '{}' declares __local memory, so another kernel cannot call it; "
                        "pass the memory as a parameter",
                        kernel.name));
  }
}

}  // namespace

Tokens reached_part(const Module& module, const Target& target) {
  Edits edits(module.tokens());
  const std::vector<bool> is_reached = find_reached(module, target);
  std::size_t index = 0;
  for (const Function& function : module.functions()) {
    while (module.declarations()[index].whole.begin != function.whole.begin) ++index;
    if (!is_reached[index]) continue;
    if (std::ranges::count(target.entries, function.name) == 0) {
      if (function.is_kernel) demote(edits, module, function);
    } else if (!function.is_defined() && module.find(function.name)->is_kernel) {
      edits.erase(function.whole);
    }
  }
  for (std::size_t i = 0; i < is_reached.size(); ++i) {
    if (!is_reached[i]) edits.erase(module.declarations()[i].whole);
  }
  return edits.applied();
}

}  // namespace omniarray::detail
