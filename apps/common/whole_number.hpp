// The check of whole numbers on a command line.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>

namespace apps {

/// CLI11's own conversion wraps a negative unsigned number, and reads a leading 0 as octal.
template <class T>
CLI::Validator whole_number(T least, T most = std::numeric_limits<T>::max()) {
  const auto check = [least, most](std::string& text) {
    T value{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end || value < least || value > most) {
      const bool open =
          most == std::numeric_limits<T>::max() && result.ec != std::errc::result_out_of_range;
      return fmt::format("{} is not a whole number from {} {}", text, least,
                         open ? "up" : fmt::format("to {}", most));
    }
    text = std::to_string(value);
    return std::string();
  };
  return {check, ""};
}

}  // namespace apps
