#include "kernels/patterns/snippets.hpp"

#include <set>

#include "kernels/patterns/usage.hpp"
#include "kernels/source/preprocessor.hpp"
#include "ops/view.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

/// C has these with an `f` at the end, where OpenCL C overloads them.
constexpr std::string_view maths_names =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
    "expm1 fabs fdim floor fma fmax fmin fmod hypot ldexp lgamma log log10 log1p log2 nextafter "
    "pow remainder rint round rsqrt sin sinh sqrt tan tanh tgamma trunc";

/// A program decides for itself which thread has which elements.
constexpr std::string_view work_item_names =
    "get_work_dim get_global_size get_global_id get_local_size get_local_id get_num_groups "
    "get_group_id get_global_offset barrier async_work_group_copy async_work_group_strided_copy "
    "wait_group_events";

void check_piece(TokenSpan tokens) {
  for (std::size_t n = 0; n + 1 < tokens.size(); ++n) {
    if (!tokens[n + 1].is("(") || !is_among(tokens[n].text, work_item_names)) continue;
    fail_at(tokens[n].place,
            fmt::format("a pattern has no work-items for '{}'; use `i`, or a GridKernel",
                        tokens[n].text));
  }
  // A bracket that is left open would take in the generated code after it.
  for (std::size_t n = 0; n < tokens.size(); ++n) {
    if (closes(tokens[n]))
      fail_at(tokens[n].place, fmt::format("'{}' closes nothing", tokens[n].text));
    if (opens(tokens[n])) n = matching(tokens, n);
  }
}

/// What snippets could want from these is built in.
std::string without_c_headers(std::string text) {
  for (const char* header : {"math", "stdint", "stddef", "stdbool", "float", "limits"}) {
    text = replaced(std::move(text), fmt::format("#include <{}.h>", header), "");
  }
  return text;
}

/// Lets snippets use the names of <math.h> and <stdint.h>, unless the preamble defines them itself.
class CNames {
 public:
  explicit CNames(TokenSpan preamble) {
    int depth = 0;
    for (std::size_t n = 0; n + 1 < preamble.size(); ++n) {
      depth += opens(preamble[n]) ? 1 : closes(preamble[n]) ? -1 : 0;
      if (depth == 0 && is_among(preamble[n + 1].text, "( ;")) taken_.insert(preamble[n].text);
    }
  }

  void replace(Tokens& tokens) const {
    for (std::size_t n = 0; n < tokens.size(); ++n) {
      std::string& word = tokens[n].text;
      if (tokens[n].kind != Token::Kind::word || taken_.contains(word)) continue;
      const std::string_view stem = std::string_view(word).substr(0, word.size() - 1);
      const bool is_call = n + 1 < tokens.size() && tokens[n + 1].is("(");
      if (is_call && word.back() == 'f' && is_among(stem, maths_names)) word.pop_back();
      for (int type = OA_INT8; type <= OA_UINT64 && word.ends_with("_t"); ++type) {
        const auto dtype = static_cast<DType>(type);
        if (word == fmt::format("{}_t", name(dtype))) word = c_name(dtype);
      }
    }
  }

 private:
  std::set<std::string> taken_;
};

}  // namespace

Snippets::Snippets(const PatternText& text, const BuildOptions& options, bool has_float64) {
  using Kind = PatternText::Kind;
  Preprocessor preprocessor(options, has_float64);
  preamble = preprocessor.run(without_c_headers(text.options.preamble), "preamble");
  check_piece(preamble);
  const CNames names(preamble);
  names.replace(preamble);
  const auto read = [&](const std::string& piece, const char* field, bool is_needed) {
    Tokens tokens = preprocessor.run(piece, field);
    if (is_needed && tokens.empty()) fail<ValueError>(text.options.name, "`{}` is empty", field);
    check_piece(tokens);
    names.replace(tokens);
    return tokens;
  };
  const bool combines = text.kind != Kind::elementwise;
  type = read(text.type, "type", combines);
  parameters = text.kind == Kind::scan && text.parameters.empty()
                   ? spliced("const HOLE* input, HOLE* output", {type, type})
                   : read(text.parameters, "parameters", true);
  neutral = read(text.neutral, "neutral", combines);
  map = read(text.map, "map", combines);
  segment_start = read(text.segment_start, "segment_start", false);
  combine = read(text.combine, text.kind == Kind::scan ? "combine" : "reduce", combines);
  finish = read(text.finish, "finish", false);
  store = read(text.store, combines ? "store" : "body", text.kind != Kind::reduction);
  rename_own_indices(store);
}

std::string_view c_name(DType dtype) {
  static constexpr std::array<std::string_view, OA_DTYPE_COUNT> names{
      "bool",   "char", "short", "int",   "long",  "uchar",
      "ushort", "uint", "ulong", "float", "double"};
  return names.at(static_cast<std::size_t>(dtype));
}

Tokens spliced(std::string_view text, std::initializer_list<TokenSpan> holes) {
  Tokens tokens;
  const TokenSpan* hole = holes.begin();
  for (Token& token : generated(text)) {
    if (token.is("HOLE") && hole != holes.end()) {
      append(tokens, *hole++);
    } else {
      tokens.push_back(std::move(token));
    }
  }
  return tokens;
}

}  // namespace omniarray::detail
