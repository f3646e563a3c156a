// The pieces of a pattern kernel, as text and as tokens.
#pragma once

#include <omniarray/pattern_kernels.hpp>

#include "kernels/source/options.hpp"
#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

/// All three patterns are: map each element, combine, then store. A piece that one lacks is empty.
struct PatternText {
  enum class Kind : std::uint8_t { elementwise, reduction, scan };

  Kind kind;
  PatternOptions options;
  std::string parameters;
  std::string type;
  std::string neutral;
  std::string map;
  std::string segment_start;
  std::string combine;
  std::string finish;
  std::string store;
  std::optional<DType> result_dtype;
  bool is_exclusive = false;
};

/// Each piece is preprocessed, and its tokens have the piece's name as their file.
struct Snippets {
  /// Throws CompileError.
  Snippets(const PatternText& text, const BuildOptions& options, bool has_float64);

  Tokens preamble;
  Tokens parameters;
  Tokens type;
  Tokens neutral;
  Tokens map;
  Tokens segment_start;
  Tokens combine;
  Tokens finish;
  Tokens store;
};

/// The name of an element type in OpenCL C.
std::string_view c_name(DType dtype);

/// The tokens of `text`, with `holes` in turn wherever it has the word HOLE.
Tokens spliced(std::string_view text, std::initializer_list<TokenSpan> holes);

}  // namespace omniarray::detail
