#include "kernels/source/division.hpp"

#include <fmt/core.h>

namespace omniarray::detail {
namespace {

/// They work on vectors too. A divisor of -1 only overflows the lowest number, its own negative.
constexpr std::string_view signed_helpers = R"(
  {0} oa_divisor_{0}({0} b) {{ return b == ({0})0 ? ({0})1 : b; }}
  {0} oa_modulus_{0}({0} b) {{ return b == ({0})0 || b == ({0})(-1) ? ({0})1 : b; }}
  {0} oa_divide_{0}({0} a, {0} b) {{
    return b == ({0})(-1) ? as_{0}(-as_u{0}(a)) : a / oa_modulus_{0}(b);
  }})";

constexpr std::string_view unsigned_helpers = R"(
  {0} oa_divisor_{0}({0} b) {{ return b == ({0})0 ? ({0})1 : b; }})";

}  // namespace

void guard_divisions(Edits& edits, TokenSpan tokens, const Body& body, std::size_t at,
                     std::set<std::string>& declared) {
  for (const Division& division : body.divisions) {
    const std::string& type = division.type;
    const bool is_signed = type.front() != 'u';
    if (declared.insert(type).second) {
      edits.insert(at,
                   fmt::format(fmt::runtime(is_signed ? signed_helpers : unsigned_helpers), type));
    }
    const std::size_t sign = division.position;
    if (is_signed && tokens[sign].is("/")) {
      edits.respell(sign, ",");
      edits.wrap(division.whole, fmt::format("oa_divide_{}(", type), ")");
      continue;
    }
    const bool is_remainder = is_signed && !tokens[sign].is("/=");
    // An int that is divided in place cannot overflow as a long.
    const char* widening = type == "int" && !is_remainder ? "(long)" : "";
    edits.insert(sign + 1,
                 fmt::format("{}oa_{}_{}(", widening, is_remainder ? "modulus" : "divisor", type));
    edits.wrap({sign + 1, division.whole.end}, "", ")");
  }
}

}  // namespace omniarray::detail
