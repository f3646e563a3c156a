// Built-ins that need more than C++ types can tell them.
#include <fmt/core.h>

#include <cstdlib>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// The space that an address is in. None unless it has a plain form such as `&a[i]` or `a + i`.
Space space_of(const Draft& draft, const Declarations& names, TokenRange address) {
  std::size_t at = address.begin;
  while (draft.is(at, "(") && draft.skip(at) == address.end) ++at, --address.end;
  Space space = Space::none;
  if (names.is_cast(at)) {
    for (std::size_t i = draft.partner(at); i > at; --i) {
      space = space_named(draft[i].text).value_or(space);
    }
  } else {
    const bool takes_address = draft.is(at, "&");
    at += static_cast<int>(takes_address);
    const Declarator* declared = names.meaning(at);
    if (declared == nullptr) return Space::none;
    const bool is_address = declared->type.is_pointer || declared->type.is_array;
    if (takes_address || (is_address && !draft.is(at + 1, "["))) space = declared->type.target;
  }
  const std::size_t end = names.operand_end(at);
  for (std::size_t i = at; i < address.end; i = draft.skip(i)) {
    // A member or a difference of pointers may lead anywhere.
    if (draft.is_any(i, i < end ? ". ->" : "? , -")) return Space::none;
  }
  return space;
}

void direct_strided_copy(Draft& draft, const Declarations& names, std::size_t call,
                         const std::vector<TokenRange>& arguments) {
  const Space to = space_of(draft, names, arguments[0]);
  const Space from = space_of(draft, names, arguments[1]);
  if (to == Space::none && from == Space::none) {
    draft.fail(call,
               "cannot tell which side of async_work_group_strided_copy is local; pass a pointer "
               "variable, or cast one side to its own type");
  }
  draft.insert_before(arguments[0].begin,
                      to == Space::local || from == Space::global ? "true," : "false,");
}

/// In C, a comparison is an int, and `?:` promotes its sides. These built-ins can tell.
void promote(Draft& draft, std::string_view name, TokenRange argument) {
  bool is_promoted = false;
  for (std::size_t at = argument.begin; at < argument.end; at = draft.skip(at)) {
    is_promoted |= draft.is_any(at, name == "sizeof" ? "< > <= >= == != && || !" : "?");
  }
  if (is_promoted) draft.surround(argument, "+(", ")");
}

/// C's printf has no `%v4f`. The call becomes a lambda that passes each lane.
void expand_vector_formats(Draft& draft, std::size_t call,
                           const std::vector<TokenRange>& arguments) {
  std::string format;
  for (std::size_t at = arguments[0].begin; at < arguments[0].end; ++at) {
    if (draft[at].kind != Token::Kind::string) return;
    format += draft[at].text + ' ';
  }
  std::string expanded;
  std::string parameters;
  std::string values;
  std::size_t count = 0;
  for (std::size_t at = 0; at < format.size();) {
    const std::size_t end =
        format[at] == '%' ? format.find_first_of("%diouxXfFeEgGaAcsp\"", at + 1) : at;
    std::string part = format.substr(at, end + 1 - at);
    at = end + 1;
    const std::size_t vector = part.find('v', 1);
    const int width = vector == std::string::npos ? 1 : std::atoi(&part[vector + 1]);
    if (!is_among(std::to_string(width), "1 2 3 4 8 16")) {
      draft.fail(arguments[0].begin, fmt::format("'{}' is not a format for a vector", part));
    }
    if (width > 1) part.erase(vector, width == 16 ? 3 : 2);
    // CUDA's printf has no `hh`, and none has `hl`. A cast does their work.
    std::string cast;
    if (const std::size_t size = part.find('h', 1); size != std::string::npos) {
      const bool is_signed = part.ends_with('d') || part.ends_with('i');
      if (part[size + 1] == 'h') cast = is_signed ? "(oa_char)" : "(unsigned char)";
      if (size + 2 == part.size()) cast = is_signed ? "(short)" : "(unsigned short)";
      part.erase(size, part.size() - 1 - size);
    }
    if (part.size() > 1 && !part.ends_with('%')) {
      for (int lane = 0; lane < width; ++lane) {
        values += fmt::format(", {}oa_{}", cast, count);
        if (width > 1) values += fmt::format("[{}]", lane);
      }
      parameters += fmt::format("auto oa_{}, ", count++);
    }
    for (int lane = 0; lane < width; ++lane) expanded += (lane == 0 ? "" : ",") + part;
  }
  if (count >= arguments.size()) {
    draft.fail(call, fmt::format("the format of this printf takes {} values, but {} follow", count,
                                 arguments.size() - 1));
  }
  if (expanded == format) return;
  draft.replace(call, fmt::format("([](auto, {} auto...) {{ return printf({}{}); }})", parameters,
                                  expanded, values));
}

}  // namespace

void rewrite_built_in_calls(Draft& draft, const Declarations& names) {
  for (std::size_t at = draft.size(); at-- > 0;) {
    if (!names.calls_built_in(at)) continue;
    const std::string& name = draft[at].text;
    const std::vector<TokenRange> arguments = draft.items(at + 1);
    if (arguments.empty()) continue;
    if (name.starts_with("atomic_") || name.starts_with("atom_")) {
      if (space_of(draft, names, arguments[0]) == Space::local) {
        draft.surround(arguments[0], "oa_in_group(", ")");
      }
    } else if (name == "async_work_group_strided_copy" && arguments.size() > 1) {
      direct_strided_copy(draft, names, at, arguments);
    } else if (is_among(name, "sizeof abs clz popcount rotate") || name.starts_with("as_")) {
      promote(draft, name, arguments[0]);
    } else if (name == "printf") {
      expand_vector_formats(draft, at, arguments);
    }
  }
}

}  // namespace omniarray::detail::cpp
