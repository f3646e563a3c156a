#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <locale>

namespace kmeans {
namespace {

constexpr std::chrono::milliseconds progress_period{150};
constexpr auto erase_line = "\r\033[K";

}  // namespace

Terminal::Terminal(bool silent)
    : silent_(silent),
      shows_progress_(!silent && isatty(STDERR_FILENO) == 1),
      next_progress_(std::chrono::steady_clock::now() + progress_period) {}

void Terminal::say(std::string_view message) {
  clear_progress();
  if (!silent_) std::fputs(fmt::format("oa-kmeans: {}\n", printable(message)).c_str(), stderr);
}

void Terminal::show_progress(std::string_view line) {
  const auto now = std::chrono::steady_clock::now();
  if (!shows_progress_ || now < next_progress_) return;
  next_progress_ = now + progress_period;
  has_progress_ = true;
  std::fputs(fmt::format("{}{}", erase_line, line).c_str(), stderr);
}

void Terminal::clear_progress() {
  if (has_progress_) std::fputs(erase_line, stderr);
  has_progress_ = false;
}

std::string printable(std::string_view text) {
  std::string result;
  std::mbstate_t state{};
  // C++ has no other decoder of UTF-8 that is neither deprecated nor subject to the locale.
  const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* at = reinterpret_cast<const char8_t*>(text.data());
  for (const char8_t* const end = at + text.size(); at != end;) {
    char32_t c = 0;
    char32_t* filled = nullptr;
    const char8_t* next = at;
    utf8.in(state, at, end, next, &c, &c + 1, filled);
    const bool control = (c < ' ' && c != '\n') || (c >= 0x7F && c < 0xA0);
    const bool unassigned = (c >= 0xD800 && c < 0xE000) || c == 0xFFFE || c == 0xFFFF;
    if (control || unassigned) {
      result += c == '\t' ? " " : "\uFFFD";
    } else {
      result.append(at, next);
    }
    at = std::max(next, at + 1);
  }
  return result;
}

}  // namespace kmeans
