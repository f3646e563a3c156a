#include "kernels/source/normal_form.hpp"

#include <algorithm>

#include "kernels/source/declarations.hpp"
#include "kernels/source/edits.hpp"
#include "kernels/source/preprocessor.hpp"

namespace omniarray::detail {
namespace {

/// An extension's macro is defined if it is supported.
bool has_extension(const std::string& name, const Target& target) {
  return !Preprocessor(BuildOptions(""), target.has_float64).run(name, "pragma").front().is(name);
}

void settle_pragma(Edits& edits, TokenSpan tokens, std::size_t at, const Target& target) {
  Tokens words = generated(tokens[at].text);
  words.resize(std::max<std::size_t>(words.size(), 7));
  const std::string& name = words[2].text;
  if (is_among(name, "unroll nounroll") && at + 1 < tokens.size() &&
      is_among(tokens[at + 1].text, "for while do")) {
    return;
  }
  if (words[3].is("FP_CONTRACT") && words[4].is("OFF")) {
    return edits.respell(at, std::string(no_contraction_pragma));
  }
  if (name == "pack") {
    fail_at(tokens[at].place, "#pragma pack is not supported; use __attribute__((packed))");
  }
  // Sources enable extensions that they never use, and a use gets its own error.
  if (words[3].is("EXTENSION") && words[6].is("require") && !has_extension(words[4].text, target)) {
    fail_at(tokens[at].place, fmt::format("the extension {} is not supported", words[4].text));
  }
  edits.erase({at, at + 1});
}

void settle_number(Edits& edits, const std::string& text, std::size_t at,
                   const BuildOptions& options) {
  const bool is_hex = text.size() > 1 && (text[1] == 'x' || text[1] == 'X');
  const bool is_real = text.find_first_of(is_hex ? "pP" : ".eE") != std::string::npos;
  if (is_real && options.single_precision_constants && text.back() <= '9') {
    edits.respell(at, text + 'f');
  }
  const std::size_t twice = std::min(text.find("ll"), text.find("LL"));
  if (!is_real && twice != std::string::npos) edits.respell(at, std::string(text).erase(twice, 1));
}

/// Vendors' hints on how to build a kernel for their hardware. None changes a result.
void drop_tuning_hints(Edits& edits, TokenSpan tokens, std::size_t attribute) {
  const std::size_t open = attribute + 2;
  if (open >= tokens.size() || !tokens[open].is("(")) return;
  for (const TokenSpan item : split(within(tokens, {open + 1, matching(tokens, open)}))) {
    const std::string name = item.empty() ? "" : item[0].text;
    if (name.starts_with("amdgpu_") || name.starts_with("xcl_") ||
        is_among(name,
                 "num_simd_work_items num_compute_units max_work_group_size max_global_work_dim "
                 "local_mem_size max_constant_size intel_reqd_sub_group_size")) {
      const std::size_t begin = item.data() - tokens.data();
      edits.erase({begin, begin + item.size()});
    }
  }
}

void settle_variables(Edits& edits, const Module& module, const Declaration& declaration) {
  bool needs_space = false;
  for (const std::string& name : declaration.names) {
    const Symbol* symbol = module.file_scope().find(name);
    if (symbol == nullptr || symbol->kind != Symbol::Kind::variable) continue;
    const Type& type = innermost(symbol->type);
    if (type.space == Space::constant || type.form == Type::Form::opaque) continue;
    needs_space = true;
    if (type.is_const && type.space == Space::none && type.form != Type::Form::pointer) continue;
    fail_at(module.tokens()[symbol->position].place,
            fmt::format("'{}' is outside functions, so it must be __constant; pass data that "
                        "changes as an argument",
                        name));
  }
  if (needs_space) edits.insert(declaration.whole.begin, "__constant");
}

}  // namespace

Tokens normal_form(const Module& module, const BuildOptions& options, const Target& target) {
  const TokenSpan tokens = module.tokens();
  Edits edits(tokens);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.kind == Token::Kind::pragma) settle_pragma(edits, tokens, at, target);
    if (token.kind == Token::Kind::number) settle_number(edits, token.text, at, options);
    if (is_attribute(token)) drop_tuning_hints(edits, tokens, at);
    // Only some compilers accept it.
    if (token.is("register")) edits.erase({at, at + 1});
    // Some compilers give it 128 bits.
    if (token.is("long") && at > 0 && tokens[at - 1].is("long")) edits.erase({at, at + 1});
  }
  for (const Declaration& each : module.declarations()) settle_variables(edits, module, each);
  return edits.applied();
}

}  // namespace omniarray::detail
