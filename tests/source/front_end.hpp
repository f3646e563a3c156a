// Short ways into the front end.
#pragma once

#include "kernels/source/preprocessor.hpp"
#include "kernels/source/translate.hpp"
#include "support/checks.hpp"

namespace omniarray::detail {

inline Tokens preprocess(std::string_view text, std::string_view options = "") {
  return Preprocessor(BuildOptions(options), /*has_float64=*/true).run(text, "k.cl");
}

/// With one space after each but the last.
inline std::string joined(TokenSpan tokens) {
  std::string text;
  for (const Token& token : tokens) text += text.empty() ? token.text : " " + token.text;
  return text;
}

inline std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace omniarray::detail
