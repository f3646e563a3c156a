// Marks the subscripts that move by a fixed step from one work-item to the next. Where integers
// wrap, g++ cannot prove that of `row * n + column`, and so would not vectorise. A mark never
// changes a valid index, so a wrong guess here only costs time.
#include <fmt/core.h>

#include <cstdlib>
#include <map>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// As work_items.h promises.
constexpr long max_step = 64;

/// How much an expression grows from one work-item to the next. None if that varies, or is unknown.
using Step = std::optional<long>;

class Steps {
 public:
  Steps(Draft& draft, const Declarations& names) : draft_(draft), names_(names) {}

  void run(TokenRange body) {
    variables_.clear();
    std::size_t scalar_until = 0;
    for (std::size_t at = body.begin; at < body.end; ++at) {
      if (draft_.is_any(at, "for while") && !has_fixed_count(at)) {
        scalar_until = std::max(scalar_until, draft_.loop_body(at).end);
      } else if (const Declarator* variable = names_.meaning(at)) {
        if (draft_.is(at + 1, "=")) {
          variables_[variable] = of_sum({at + 2, draft_.expression_end(at + 2)}, 0);
        } else if (draft_.is_any(at + 1, "++ -- += -= *= /= %= <<= >>= &= |= ^=") ||
                   draft_.is_any(at - 1, "++ --")) {
          if (of_variable(variable) != 0) variables_[variable] = std::nullopt;
        }
      } else if (draft_.is(at, "[") && at >= scalar_until) {
        const TokenRange index{at + 1, draft_.partner(at)};
        if (const long step = of_sum(index, 0).value_or(0); step != 0) {
          draft_.surround(index, fmt::format("oa_stepping<{}>(oa_self,", step), ")");
        }
      }
    }
  }

 private:
  /// Only a loop that is unrolled lets the work-items round it be vectorised.
  [[nodiscard]] bool has_fixed_count(std::size_t loop) const {
    std::size_t at = loop + 2;
    while (at < draft_.partner(loop + 1) && !draft_.is(at, ";")) at = draft_.skip(at);
    for (at += 2; at < draft_.partner(loop + 1) && !draft_.is_word(at); ++at) {
      if (draft_.is(at, ";")) return true;
    }
    return false;
  }

  [[nodiscard]] Step of_variable(const Declarator* variable) const {
    const auto found = variables_.find(variable);
    return found == variables_.end() ? 0 : found->second;
  }

  [[nodiscard]] bool asks_first_id(std::size_t at) const {
    return names_.calls_built_in(at) && draft_.is_any(at, "get_global_id get_local_id") &&
           draft_.is(at + 2, "0");
  }

  /// For what is no sum of products: 0 if nothing in it moves.
  [[nodiscard]] Step of_anything(TokenRange range) const {
    for (std::size_t at = range.begin; at < range.end; ++at) {
      if (asks_first_id(at) || of_variable(names_.meaning(at)) != 0) return std::nullopt;
    }
    return 0;
  }

  // NOLINTBEGIN(misc-no-recursion): `depth` bounds it
  [[nodiscard]] Step of_operand(TokenRange range, int depth) const {
    while (range.begin < range.end && names_.is_cast(range.begin)) {
      range.begin = draft_.skip(range.begin);
    }
    if (range.end == range.begin + 1) return of_variable(names_.meaning(range.begin));
    if (range.end == range.begin + 4 && asks_first_id(range.begin)) return 1;
    if (draft_.is(range.begin, "(") && draft_.skip(range.begin) == range.end && depth < 16) {
      return of_sum({range.begin + 1, range.end - 1}, depth + 1);
    }
    return of_anything(range);
  }

  /// Reads the product that starts at `at`, and moves past it.
  [[nodiscard]] Step of_product(std::size_t& at, int depth) const {
    Step step = 0;
    constexpr long unknown = max_step + 1;
    long scale = 1;  // the product of the factors that stay
    for (;; ++at) {
      const TokenRange factor{at, std::max(names_.operand_end(at), at + 1)};
      at = factor.end;
      if (const Step own = of_operand(factor, depth); own != 0) {
        step = step == 0 ? own : std::nullopt;
      } else if (at == factor.begin + 1 && draft_[at - 1].kind == Token::Kind::number) {
        const long number = std::strtol(draft_[at - 1].text.c_str(), nullptr, 0);
        scale = std::min(scale * std::min(number, unknown), unknown);
      } else {
        scale = unknown;
      }
      if (!draft_.is(at, "*")) break;
    }
    if (step == 0) return 0;
    return step && scale != unknown ? Step(*step * scale) : std::nullopt;
  }

  [[nodiscard]] Step of_sum(TokenRange range, int depth) const {
    long total = 0;
    for (std::size_t at = range.begin; at < range.end; ++at) {
      const long sign = at > range.begin && draft_.is(at - 1, "-") ? -1 : 1;
      const Step term = of_product(at, depth);
      if (!term) return std::nullopt;
      total += sign * *term;
      if (at < range.end && !draft_.is_any(at, "+ -")) return of_anything(range);
    }
    return std::abs(total) <= max_step ? Step(total) : std::nullopt;
  }
  // NOLINTEND(misc-no-recursion)

  Draft& draft_;
  const Declarations& names_;
  std::map<const Declarator*, Step> variables_;
};

}  // namespace

void mark_steps(Draft& draft, const Declarations& names) {
  // An index that is out of bounds may be changed, and a bounds check must see it as it was.
  for (std::size_t at = 0; at < draft.size(); ++at) {
    if (draft.is(at, "oa_report")) return;
  }
  Steps steps(draft, names);
  for (const Declarator& declared : names.all()) steps.run(declared.body);
}

}  // namespace omniarray::detail::cpp
