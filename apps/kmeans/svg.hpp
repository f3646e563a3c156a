// A chart with two axes, as SVG.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kmeans {

/// The first of 1, 2 or 5 times a power of ten that reaches `least`.
double round_step(double least);

/// A range of values, with round ones marked.
struct Axis {
  Axis(std::string name, double least, double most);

  std::string title;
  double low;
  double high;
  std::vector<std::pair<double, std::string>> ticks;
};

struct LegendEntry {
  std::string colour;
  std::string text;
};

/// Positions are in the axes' units, sizes are in pixels, and text is escaped here.
class Chart {
 public:
  Chart(std::string_view title, std::string_view subtitle, Axis x, Axis y,
        std::span<const LegendEntry> legend);

  void dot(double x, double y, double radius, std::string_view colour);
  void bar(double left, double right, double lower, double upper, std::string_view colour);
  /// A ring around `text`, or a dark dot if that is empty.
  void marker(double x, double y, std::string_view colour, std::string_view text);

  [[nodiscard]] std::string svg() const { return svg_ + "</svg>\n"; }

 private:
  [[nodiscard]] double across(double x) const;
  [[nodiscard]] double down(double y) const;
  void write(double x, double y, std::string_view attributes, std::string_view text);
  void draw_axes();

  Axis x_;
  Axis y_;
  double left_ = 0;  ///< of the frame
  std::string svg_;
};

}  // namespace kmeans
