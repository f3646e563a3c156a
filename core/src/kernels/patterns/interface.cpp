#include "kernels/patterns/interface.hpp"

#include "kernels/source/module.hpp"
#include "ops/view.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

/// A program's total has room for this and a segmented scan's flag, unless it is aligned widely.
constexpr std::size_t max_value_bytes = 128;

DataType checked_value(const PatternText& text, const Tokens& declarations) {
  DataType value = Module(declarations).type_named(pattern_value).value_or(DataType());
  if (value.bytes == 0 || value.bytes > max_value_bytes) {
    fail<CompileError>(text.options.name,
                       "`type` must be a number, a vector or a struct of up to {} bytes, not '{}'",
                       max_value_bytes, text.type);
  }
  return value;
}

/// The front end tells what the statements do, from a function that is never compiled.
Signature probe(const PatternText& text, const Tokens& declarations, const Snippets& snippets,
                TokenSpan statements) {
  try {
    const Module module(spliced("HOLE void oa_probe(HOLE) { HOLE }",
                                {declarations, snippets.parameters, statements}));
    return module.signature(*module.find("oa_probe"));
  } catch (const CompileError& error) {
    throw CompileError(replaced(error.what(), "oa_probe", text.options.name));
  }
}

void check_parameter(const PatternText& text, const Parameter& in_map) {
  const bool is_taken =
      in_map.name == "i" || (in_map.name == "item" && text.kind == PatternText::Kind::scan);
  const char* why = in_map.does_write ? "the map may only read, but it writes to"
                    : in_map.passing == Parameter::Passing::local
                        ? "a pattern has no work-groups for"
                    : is_taken ? "the pattern itself defines"
                               : nullptr;
  if (why != nullptr) fail<CompileError>(text.options.name, "{} parameter '{}'", why, in_map.name);
}

bool points_to_const(TokenSpan declaration) {
  const auto star = std::ranges::find(declaration, "*", &Token::text);
  return std::any_of(declaration.begin(), star, [](const Token& token) {
    return is_among(token.text, "const constant __constant");
  });
}

}  // namespace

PatternInterface::PatternInterface(const PatternText& text, const Snippets& snippets)
    : declarations(snippets.preamble) {
  const Module preamble(declarations);
  if (!snippets.type.empty()) {
    append(declarations, spliced(fmt::format("typedef HOLE {};", pattern_value), {snippets.type}));
    value = checked_value(text, declarations);
  }
  const Tokens expressions = spliced("HOLE; HOLE;", {snippets.map, snippets.segment_start});
  for (const Parameter& parameter : probe(text, declarations, snippets, expressions).parameters) {
    check_parameter(text, parameter);
  }
  Signature all =
      probe(text, declarations, snippets, spliced("HOLE HOLE;", {expressions, snippets.store}));
  all.name = text.options.name;
  if (std::ranges::count(all.parameters, Parameter::Passing::pointer, &Parameter::passing) == 0) {
    fail<CompileError>(all.name, "no parameter is a pointer, so there are no elements to run over");
  }
  const std::vector<TokenSpan> written = split(snippets.parameters);
  for (Parameter& parameter : all.parameters) {
    Usage usage = usage_of(parameter, preamble, expressions, snippets.store);
    usage.is_const = points_to_const(written.at(usages.size()));
    // A store to a const element is the compiler's to report.
    const bool is_fixed = usage.reach == Reach::element && usage.is_const;
    parameter.may_write =
        parameter.may_write && !is_fixed && mentions(snippets.store, parameter.name);
    parameter.does_write = parameter.does_write && parameter.may_write;
    usages.push_back(usage);
  }
  signature = std::make_shared<const Signature>(std::move(all));
}

}  // namespace omniarray::detail
