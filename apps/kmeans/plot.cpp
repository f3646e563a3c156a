#include "plot.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <omniarray/indexing.hpp>
#include <random>
#include <utility>

#include "projection.hpp"
#include "svg.hpp"
#include "table/cell.hpp"

namespace kmeans {
namespace {

constexpr std::int64_t most_dots = 10'000;
/// Wide tables get fewer dots, which bounds the memory and the work of finding their axes.
constexpr std::int64_t most_values = 1'500'000;
constexpr std::size_t most_markers = 1024;
constexpr std::size_t most_numbered = 25;

/// What is drawn, with one or two coordinates for each dot and centre.
struct Scene {
  std::vector<double> dots;
  std::vector<std::int32_t> labels;
  std::vector<double> centres;
  std::vector<std::string> axes;
  std::string title;
  std::string subtitle;
  std::vector<LegendEntry> legend;
};

/// Steps of the golden angle keep hues apart however many there are, and lightness takes turns.
std::string colour_of(std::size_t cluster) {
  constexpr std::array first{"#2b6fb8", "#ee8322", "#2f9e58", "#d6384a", "#8a5cc2",
                             "#1fb5c4", "#e573b7", "#8d5a3b", "#b3b324", "#6b7480"};
  if (cluster < first.size()) return first[cluster];
  const double hue = 2.39996 * static_cast<double>(cluster);
  const double lightness = std::array{155, 85, 120}[cluster % 3];
  const auto channel = [&](int i) {
    return std::lround(lightness + 78 * std::cos(hue - 2.0944 * i));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

Axis axis_of(const Scene& scene, std::size_t index) {
  double least = scene.centres[index];
  double most = least;
  for (const auto* values : {&scene.dots, &scene.centres}) {
    for (std::size_t i = index; i < values->size(); i += scene.axes.size()) {
      least = std::min(least, (*values)[i]);
      most = std::max(most, (*values)[i]);
    }
  }
  return {scene.axes[index], least, most};
}

void mark_centres(Chart& chart, const Scene& scene) {
  const std::size_t width = scene.axes.size();
  const std::size_t k = scene.centres.size() / width;
  if (k > most_markers) return;  // they would hide the dots
  for (std::size_t i = 0; i < k; ++i) {
    chart.marker(scene.centres[i * width], width > 1 ? scene.centres[i * width + 1] : 0,
                 colour_of(i), k <= most_numbered ? std::to_string(i) : "");
  }
}

std::string scatter(const Scene& scene) {
  Chart chart(scene.title, scene.subtitle, axis_of(scene, 0), axis_of(scene, 1), scene.legend);
  // In a sorted table, the last cluster would otherwise cover the others.
  std::vector<std::size_t> order(scene.labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937());
  const double radius = std::clamp(16 / std::pow(order.size(), 0.25), 1.8, 4.5);
  for (const std::size_t i : order) {
    chart.dot(scene.dots[2 * i], scene.dots[2 * i + 1], radius, colour_of(scene.labels[i]));
  }
  mark_centres(chart, scene);
  return chart.svg();
}

std::string histogram(const Scene& scene) {
  const Axis range = axis_of(scene, 0);
  const auto count = static_cast<double>(scene.dots.size());
  // With a round width, each bar spans equally many of the values that were rounded for the table.
  const double step =
      round_step((range.high - range.low) / std::clamp(3 * std::sqrt(count), 20.0, 150.0));
  const double start = (std::floor(range.low / step) - 1e-6) * step;
  std::map<int, std::map<std::int32_t, double>> bins;  // the per cent of rows, by label
  for (std::size_t i = 0; i < scene.dots.size(); ++i) {
    bins[static_cast<int>((scene.dots[i] - start) / step)][scene.labels[i]] += 100 / count;
  }
  double tallest = 0;
  for (auto& [bin, parts] : bins) {
    double height = 0;
    for (auto& [label, part] : parts) part = height += part;
    tallest = std::max(tallest, height);
  }
  const Axis x(range.title, start, start + std::ceil((range.high - start) / step) * step);
  Chart chart(scene.title, scene.subtitle, x, {"% of the rows", 0, tallest}, scene.legend);
  for (const auto& [bin, parts] : bins) {
    double lower = 0;
    for (const auto& [label, upper] : parts) {
      chart.bar(start + bin * step, start + (bin + 1) * step, std::exchange(lower, upper), upper,
                colour_of(label));
    }
  }
  mark_centres(chart, scene);
  return chart.svg();
}

void choose_axes(Scene& scene, const table::Outline& input, const Outcome& outcome) {
  const std::size_t width = input.columns.size();
  if (width <= 2) {
    scene.dots = outcome.scaling.undone(scene.dots);
    scene.centres = outcome.centres.values;
    for (const table::Column& column : input.columns) {
      scene.axes.push_back(column.name.empty() ? "column " + column.label()
                                               : table::excerpt(column.name));
    }
    return;
  }
  const PrincipalPlane plane(scene.dots, width);
  scene.dots = plane.project(scene.dots);
  scene.centres = plane.project(outcome.result.centres.to_vector<double>());
  for (const int axis : {0, 1}) {
    scene.axes.push_back(fmt::format("principal axis {} ({:.1f}% of the variance)", axis + 1,
                                     100 * plane.share(axis)));
  }
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::string plot(const Arguments& arguments, const Input& input, const Outcome& outcome,
                 oa::Communicator& ranks) {
  const oa::Array sample =
      input.sample(std::clamp<std::int64_t>(most_values / input.width(), 100, most_dots));
  Scene scene{
      .dots = ranks.gather(oa::take(input.points(), sample, 0).to_vector<double>()),
      .labels = ranks.gather(oa::take(outcome.result.labels, sample, 0).to_vector<std::int32_t>())};
  if (ranks.rank() > 0) return {};
  choose_axes(scene, input.outline(), outcome);

  const std::vector<std::int64_t>& sizes = outcome.result.sizes;
  const std::filesystem::path file = table::name_of(arguments.file);
  scene.title = fmt::format("{} in {}", counted(std::ssize(sizes), "cluster"),
                            table::excerpt(file.filename().string()));
  const std::int64_t rows = input.outline().rows;
  scene.subtitle =
      fmt::format("{}{}, {}{}, inertia {:.6g}",
                  std::ssize(scene.labels) < rows ? fmt::format("{} of ", scene.labels.size()) : "",
                  counted(rows, "row"), counted(input.width(), "column"),
                  outcome.centres.scale.empty() ? "" : " standardized", outcome.result.inertia);
  for (std::size_t i = 0; i < sizes.size() && sizes.size() <= most_numbered; ++i) {
    scene.legend.push_back({colour_of(i), fmt::format("{}: {}", i, counted(sizes[i], "row"))});
  }
  return scene.axes.size() == 1 ? histogram(scene) : scatter(scene);
}

}  // namespace kmeans
