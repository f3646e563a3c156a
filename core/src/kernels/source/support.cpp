#include "kernels/source/support.hpp"

#include <algorithm>

#include "kernels/source/builtins.hpp"
#include "kernels/source/declarations.hpp"

namespace omniarray::detail {
namespace {

constexpr std::string_view no_images =
    "images and samplers are not supported; use a __global array";
constexpr std::string_view no_pipes = "pipes are not supported; use a __global array";
constexpr std::string_view too_new =
    "it is from OpenCL C 2.0 or an extension, and kernels are OpenCL C 1.2";

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

std::string_view unsupported_function(std::string_view name) {
  if (starts_with_any(name, {"read_image", "write_image", "get_image_"})) return no_images;
  if (starts_with_any(name, {"read_pipe", "write_pipe", "get_pipe_"})) return no_pipes;
  if (starts_with_any(name, {"convert_half", "as_half"})) return no_half_arithmetic;
  if (starts_with_any(name, {"work_group_", "sub_group_", "get_sub_group_", "intel_sub_group_",
                             "atomic_fetch_", "atomic_load", "atomic_store", "atomic_exchange",
                             "atomic_compare_exchange", "atomic_flag_"}) &&
      name != "work_group_size_hint") {
    return too_new;
  }
  if (is_among(name,
               "enqueue_kernel get_default_queue to_global to_local to_private atomic_init "
               "atomic_work_item_fence get_global_linear_id get_local_linear_id "
               "get_enqueued_local_size")) {
    return too_new;
  }
  return {};
}

class Checker {
 public:
  Checker(const Module& module, const Target& target)
      : module_(module), target_(target), tokens_(module.tokens()) {}

  void check_words() const {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const std::string_view reason = objection(at);
      if (!reason.empty())
        fail_at(tokens_[at].place, fmt::format("'{}': {}", tokens_[at].text, reason));
    }
  }

  void check_functions() const {
    for (const Function& function : module_.functions()) {
      if (module_.find(function.name) == nullptr) {
        fail_at(tokens_[function.name_position()].place,
                fmt::format("'{}' is called, but it is only declared; define it in this source",
                            function.name));
      }
      for (std::size_t at = function.body.begin; at < function.body.end; ++at) {
        if (tokens_[at].is("static") && !declares_constant(at)) {
          fail_at(tokens_[at].place,
                  "OpenCL C has no static variables in functions; remove 'static'");
        }
      }
    }
  }

  /// A depth-first search that keeps its own stack.
  void check_recursion(const Function& root) {
    std::vector<std::pair<const Function*, std::size_t>> path{{&root, root.body.begin}};
    is_open_[&root] = true;
    while (!path.empty()) {
      const Function* caller = path.back().first;
      const std::size_t at = path.back().second++;
      if (at == caller->body.end) {
        is_open_[caller] = false;
        path.pop_back();
        continue;
      }
      const Function* callee = is_called(tokens_, at) ? module_.find(tokens_[at].text) : nullptr;
      if (callee == nullptr || callee->is_overloadable) continue;
      const auto [state, is_new] = is_open_.emplace(callee, true);
      if (is_new) {
        path.emplace_back(callee, callee->body.begin);
      } else if (state->second) {
        fail_at(tokens_[at].place,
                fmt::format(
                    "this call of '{}' in '{}' is recursion, which OpenCL C forbids; use a loop",
                    callee->name, caller->name));
      }
    }
  }

 private:
  /// Past either end, a semicolon.
  [[nodiscard]] const Token& token(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at] : end_;
  }

  /// Whether `__constant` is among the words around `at`.
  [[nodiscard]] bool declares_constant(std::size_t at) const {
    while (token(at - 1).kind == Token::Kind::word) --at;
    for (; token(at).kind == Token::Kind::word; ++at) {
      if (space_named(token(at).text) == Space::constant) return true;
    }
    return false;
  }

  /// Whether the type's name at `at` gives a variable, a result or a cast that type.
  [[nodiscard]] bool makes_value(std::size_t at) const {
    std::size_t before = at - 1;
    while (is_qualifier(token(before).text) && !token(before).is("typedef")) --before;
    std::size_t after = at + 1;
    while (is_qualifier(token(after).text)) ++after;
    if (token(after).kind == Token::Kind::word) {
      return !token(before).is("typedef") && !token(after + 1).is("[");
    }
    return token(before).is("(") && token(after).is(")") && !token(before - 1).is("sizeof");
  }

  [[nodiscard]] std::string_view objection(std::size_t at) const {
    const Token& before = token(at - 1);
    const Token& after = token(at + 1);
    const std::string& word = tokens_[at].text;
    if (word == "^" && is_among(before.text, "( , = return")) {
      return "blocks are not supported; use a function";
    }
    if (tokens_[at].kind != Token::Kind::word || before.is(".") || before.is("->")) return {};
    if (is_among(word, "__asm __asm__") ||
        (word == "asm" && (after.is("(") || is_qualifier(after.text)))) {
      return "inline assembly is not supported; put it in a variant for one backend";
    }
    if (word == "double" && before.is("long")) return "long double is not supported; use double";
    if (const std::optional<Type> type = module_.file_scope().type_named(word)) {
      if (type->builtin.starts_with("half") && makes_value(at)) return no_half_arithmetic;
      if (type->builtin.starts_with("double") && !target_.has_float64) {
        return "this device has no float64; use float";
      }
      return {};
    }
    if (module_.file_scope().find(word) != nullptr) return {};
    if (after.is("(")) return unsupported_function(word);
    const bool is_type = after.kind == Token::Kind::word || (after.is("*") && word != "pipe");
    return is_type ? unsupported_type(word) : "";
  }

  const Module& module_;
  const Target& target_;
  TokenSpan tokens_;
  Token end_{Token::Kind::punctuator, ";"};
  std::map<const Function*, bool> is_open_;
};

}  // namespace

std::string_view unsupported_type(std::string_view word) {
  if (word == "sampler_t" ||
      (starts_with_any(word, {"image1d_", "image2d_", "image3d_"}) && word.ends_with("_t"))) {
    return no_images;
  }
  if (is_among(word, "pipe reserve_id_t")) return no_pipes;
  if (is_among(word,
               "queue_t clk_event_t ndrange_t __generic atomic_int atomic_uint atomic_long "
               "atomic_ulong atomic_float atomic_double atomic_flag")) {
    return too_new;
  }
  return {};
}

void check_support(const Module& module, const Target& target) {
  Checker checker(module, target);
  checker.check_words();
  checker.check_functions();
  for (const std::string& entry : target.entries) checker.check_recursion(*module.find(entry));
}

}  // namespace omniarray::detail
