// What the front end needs to know about OpenCL C's built-in functions.
#pragma once

#include "kernels/source/module.hpp"

namespace omniarray::detail {

/// Whether the token at `at` is a word that is called, or a function's name being declared.
inline bool is_called(TokenSpan tokens, std::size_t at) {
  return tokens[at].kind == Token::Kind::word && at + 1 < tokens.size() && tokens[at + 1].is("(");
}

inline bool is_group_copy(std::string_view name) {
  return is_among(name, "async_work_group_copy async_work_group_strided_copy");
}

/// Whether all work-items of a group must reach a call.
inline bool is_collective(std::string_view name) {
  return is_group_copy(name) || is_among(name, "barrier wait_group_events");
}

inline bool is_atomic(std::string_view name) {
  return name.starts_with("atomic_") || name.starts_with("atom_");
}

/// Whether a built-in function writes through the pointer that is its argument number `argument`.
inline bool writes_through(std::string_view name, std::size_t argument) {
  if (is_group_copy(name)) return argument == 0;
  return !name.starts_with("vload") && !is_among(name, "prefetch printf");
}

}  // namespace omniarray::detail
