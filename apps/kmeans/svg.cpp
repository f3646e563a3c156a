#include "svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "terminal.hpp"

namespace kmeans {
namespace {

constexpr double frame_width = 720;
constexpr double frame_height = 540;
constexpr double top = 70;
constexpr double bottom = top + frame_height;
constexpr double character_width = 7.5;  ///< of a digit at the usual size
constexpr auto centred = R"(text-anchor="middle")";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    result += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return result;
}

}  // namespace

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

Axis::Axis(std::string name, double least, double most) : title(std::move(name)) {
  const double size = std::max(std::abs(least), std::abs(most));
  const double margin = most > least ? std::max({0.04 * (most - least), 1e-15 * size, 1e-300})
                                     : std::max(1.0, 1e-6 * size);
  low = least - margin;
  high = most + margin;
  // Long numbers need more room each.
  const double step = round_step((high - low) / (size > 1e6 * (high - low) ? 5 : 9));
  const int place = static_cast<int>(std::floor(std::log10(step) + 0.01));
  const int digits = static_cast<int>(std::floor(std::log10(size + margin))) - place + 1;
  const double first = std::ceil(low / step);
  for (int i = 0; (first + i) * step <= high; ++i) {
    const double value = (first + i) * step;
    ticks.emplace_back(value, std::abs(place) > 7
                                  ? fmt::format("{:.{}g}", value, std::max(digits, 1))
                                  : fmt::format("{:.{}f}", value, std::max(-place, 0)));
  }
}

Chart::Chart(std::string_view title, std::string_view subtitle, Axis x, Axis y,
             std::span<const LegendEntry> legend)
    : x_(std::move(x)), y_(std::move(y)) {
  for (const auto& tick : y_.ticks) left_ = std::max(left_, character_width * tick.second.size());
  left_ += 50;
  double legend_width = 0;
  for (const auto& entry : legend) {
    legend_width = std::max(legend_width, character_width * entry.text.size());
  }
  const double right = left_ + frame_width;
  svg_ = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1}" )"
      R"(viewBox="0 0 {0:.0f} {1}" font-family="sans-serif" font-size="12" fill="#222">)"
      "\n<title>{2}</title>\n"
      R"(<rect width="100%" height="100%" fill="#fff"/>)"
      "\n",
      right + legend_width + 56, bottom + 60, escaped(title));
  write(left_, 32, R"(font-size="18" font-weight="bold")", title);
  write(left_, 54, R"(font-size="13" fill="#666")", subtitle);
  draw_axes();
  double line = top + 10;
  for (const auto& entry : legend) {
    svg_ += fmt::format(R"(<circle cx="{:.1f}" cy="{}" r="6" fill="{}"/>)", right + 24, line,
                        entry.colour);
    write(right + 38, line + 4, "", entry.text);
    line += 21;
  }
}

double Chart::across(double x) const {
  return left_ + (x - x_.low) / (x_.high - x_.low) * frame_width;
}

double Chart::down(double y) const {
  return bottom - (y - y_.low) / (y_.high - y_.low) * frame_height;
}

void Chart::write(double x, double y, std::string_view attributes, std::string_view text) {
  svg_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                      escaped(text));
}

void Chart::draw_axes() {
  constexpr auto grid = "<path d=\"M{:.1f} {:.1f}{}{}\" stroke=\"#e8e8e8\"/>\n";
  for (const auto& [value, text] : x_.ticks) {
    svg_ += fmt::format(grid, across(value), top, 'v', frame_height);
    write(across(value), bottom + 19, centred, text);
  }
  for (const auto& [value, text] : y_.ticks) {
    svg_ += fmt::format(grid, left_, down(value), 'h', frame_width);
    write(left_ - 8, down(value) + 4, R"(text-anchor="end")", text);
  }
  svg_ +=
      fmt::format(R"(<rect x="{:.1f}" y="{}" width="{}" height="{}" fill="none" stroke="#999"/>)",
                  left_, top, frame_width, frame_height);
  write(left_ + frame_width / 2, bottom + 44, R"(text-anchor="middle" font-size="14")", x_.title);
  write(-(top + frame_height / 2), 24,
        R"x(text-anchor="middle" font-size="14" transform="rotate(-90)")x", y_.title);
}

void Chart::dot(double x, double y, double radius, std::string_view colour) {
  svg_ += fmt::format(
      "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.2g}\" fill=\"{}\" fill-opacity=\".7\"/>\n",
      across(x), down(y), radius, colour);
}

void Chart::bar(double left, double right, double lower, double upper, std::string_view colour) {
  svg_ += fmt::format("<path d=\"M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z\" fill=\"{}\"/>\n",
                      across(left) + 0.5, down(lower), across(right) - 0.5, down(upper),
                      across(left) + 0.5, colour);
}

void Chart::marker(double x, double y, std::string_view colour, std::string_view text) {
  constexpr auto circle =
      "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\" stroke=\"{}\" "
      "stroke-width=\"{}\"/>\n";
  if (text.empty()) {
    svg_ += fmt::format(circle, across(x), down(y), 3.5, "#222", "#fff", 1);
    return;
  }
  svg_ += fmt::format(circle, across(x), down(y), 10, "#fff", colour, 3);
  write(across(x), down(y) + 4, R"(text-anchor="middle" font-size="11" font-weight="bold")", text);
}

}  // namespace kmeans
