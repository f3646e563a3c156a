#include <charconv>
#include <cmath>
#include <unordered_set>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// C++'s keywords and its compilers' macros. Any other name is safe inside the user's namespace.
constexpr std::string_view reserved =
    "alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await "
    "co_return co_yield compl concept const_cast consteval constexpr constinit decltype delete "
    "dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr "
    "operator "
    "or or_eq protected public reinterpret_cast requires static_assert static_cast template this "
    "thread_local throw try typeid typename using virtual wchar_t xor xor_eq "
    "assert linux unix va_arg va_copy va_end va_start main";

constexpr std::string_view tag_keywords = "struct union enum";

/// Whether a word in `list` is among the specifiers or qualifiers that start or end beside `at`.
bool is_beside(const Draft& draft, std::size_t at, std::string_view list, int direction) {
  for (at += direction; draft.is_word(at); at += direction) {
    if (draft.is_any(at, list)) return true;
  }
  return false;
}

bool is_around(const Draft& draft, std::size_t at, std::string_view list) {
  return is_beside(draft, at, list, -1) || is_beside(draft, at, list, 1);
}

/// A barrier is a call that cannot see a restricted pointer, so a compiler could move accesses
/// through that pointer across it.
bool keeps_restrict(const Draft& draft, std::size_t at, bool has_barriers) {
  std::size_t star = at;
  while (is_qualifier(draft[star].text)) --star;
  if (!draft.is(star, "*")) return false;
  return !has_barriers || (is_beside(draft, star, "const constant __constant", -1) &&
                           !is_beside(draft, star, "local __local", -1));
}

void respell_qualifier(Draft& draft, std::size_t at, bool has_barriers) {
  const std::string& word = draft[at].text;
  if (word.find("restrict") != std::string::npos) {
    draft.replace(at, keeps_restrict(draft, at, has_barriers) ? "OA_CL_RESTRICT" : "");
    return;
  }
  const bool is_const = word.find("const") != std::string::npos;
  if (!is_const && space_named(word)) return draft.remove(at);
  // C++ allows no qualifier twice, and none in a parameter's brackets.
  const bool is_surplus =
      is_beside(draft, at, is_const ? "const __const constant __constant" : word, -1) ||
      draft.is(at - 1, "[");
  draft.replace(at, is_surplus ? "" : is_const ? "const" : "volatile");
}

/// NVRTC rejects a real number that becomes 0 or infinity.
void respell_number(Draft& draft, std::size_t at) {
  if (!is_real_number(draft[at])) return;
  const std::string& text = draft[at].text;
  const bool is_hex = text.find_first_of("xX") != std::string::npos;
  long double value = text.find('-') == std::string::npos ? HUGE_VALL : 0;  // if out of its range
  std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), value,
                  is_hex ? std::chars_format::hex : std::chars_format::general);
  const bool is_float = text.ends_with('f') || text.ends_with('F');
  if (value <= (is_float ? 0x1p-150L : 0x1p-1075L)) draft.replace(at, is_float ? "0.0f" : "0.0");
  if (value >= (is_float ? 0x1.ffffffp127L : 0x1.fffffffffffff8p1023L)) {
    draft.replace(at, is_float ? "HUGE_VALF" : "HUGE_VAL");
  }
}

}  // namespace

void respell_words(Draft& draft, const Declarations& names) {
  bool has_barriers = false;
  std::unordered_set<std::string_view> ordinary;
  for (std::size_t at = 0; at < draft.size(); ++at) {
    has_barriers |= draft.is_any(at, "barrier wait_group_events");
    if (draft.is_word(at) && !draft.is_any(at - 1, tag_keywords)) ordinary.insert(draft[at].text);
  }

  for (std::size_t at = 0; at < draft.size(); ++at) {
    const std::string& word = draft[at].text;
    respell_number(draft, at);
    // In C, it is an int.
    if (draft[at].kind == Token::Kind::character) draft.replace(at, "(+" + word + ")");
    if (!draft.is_word(at)) continue;
    const Declarator* declared = names.meaning(at);
    if (draft.is_any(at - 1, tag_keywords)) {
      // In C++ a tag is also a type's name, and `struct uint3` could mean a built-in's.
      draft.replace(at, ordinary.contains(word) || is_among(word, reserved) || is_vector_type(word)
                            ? "oa_tag_" + word
                            : word);
    } else if (is_qualifier(word)) {
      respell_qualifier(draft, at, has_barriers);
    } else if (is_among(word, reserved) || word.starts_with("OA_") ||
               (declared != nullptr && word.starts_with("__") && word.ends_with("__"))) {
      draft.replace(at, "oa_word_" + word);
    } else if (word == "char" && !is_around(draft, at, "unsigned")) {
      draft.replace(at, "oa_char");
    } else if (word == "auto" || (word == "static" && draft.is(at - 1, "[")) ||
               (word == "signed" && is_around(draft, at, "char"))) {
      draft.remove(at);
    } else if (word == "_Bool") {
      draft.replace(at, "bool");
    } else if (word == "_Alignof") {
      draft.replace(at, "alignof");
    } else if (word == "_Static_assert") {
      draft.replace(at, "static_assert");
    }
  }
}

}  // namespace omniarray::detail::cpp
