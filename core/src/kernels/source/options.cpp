#include "kernels/source/options.hpp"

#include <fmt/core.h>

#include <omniarray/errors.hpp>

#include "kernels/source/tokens.hpp"

namespace omniarray::detail {
namespace {

/// These allow what a compiler need not do, or only change its messages.
constexpr std::string_view ignored_options =
    "-cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable -cl-mad-enable "
    "-cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-strict-aliasing "
    "-cl-kernel-arg-info -cl-uniform-work-group-size -w -Werror -g";

}  // namespace

std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_quoted && std::string_view(" \t\n\r\f\v").find(text[i]) != std::string_view::npos) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word) words.emplace_back();
    is_in_word = true;
    if (text[i] == '"') {
      is_quoted = !is_quoted;
      continue;
    }
    if (text.substr(i, 2) == "\\\"") ++i;
    words.back() += text[i];
  }
  if (is_quoted) throw ValueError(fmt::format("options: a quote is not closed in '{}'", text));
  return words;
}

BuildOptions::BuildOptions(std::string_view text) {
  const std::vector<std::string> words = split_options(text);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.starts_with("-D") || word.starts_with("-I")) {
      const bool defines = word[1] == 'D';
      std::string value = word.substr(2);
      if (value.empty() && i + 1 < words.size()) value = words[++i];
      if (value.empty()) {
        throw ValueError(fmt::format("options: {} needs {} after it", word,
                                     defines ? "NAME or NAME=VALUE" : "a folder"));
      }
      (defines ? definitions : include_folders).push_back(std::move(value));
    } else if (word == "-cl-fast-relaxed-math") {
      relaxed_math = true;
    } else if (word == "-cl-single-precision-constant") {
      single_precision_constants = true;
    } else if (word.starts_with("-cl-std=")) {
      if (!is_among(word.substr(8), "CL1.0 CL1.1 CL1.2")) {
        throw ValueError(fmt::format(
            "options: {} is not supported, since kernels are OpenCL C 1.2; leave it out", word));
      }
    } else if (!is_among(word, ignored_options) && !word.starts_with("-cl-nv-")) {
      throw ValueError(fmt::format(
          "options: '{}' is unknown; use -D, -I or another option of OpenCL 1.2's clBuildProgram",
          word));
    }
  }
}

}  // namespace omniarray::detail
