#include "report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "table/cell.hpp"

namespace kmeans::report {
namespace {

/// More than these would flood a terminal. The JSON has them all.
constexpr std::size_t shown_clusters = 20;
constexpr std::size_t line_width = 100;

/// The column numbers in the syntax of --columns.
std::string ranges_of(const std::vector<table::Column>& columns) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < columns.size(); first = ++last) {
    while (last + 1 < columns.size() && columns[last + 1].index == columns[last].index + 1) ++last;
    ranges.push_back(std::to_string(columns[first].index + 1));
    if (last > first) ranges.back() += fmt::format("-{}", columns[last].index + 1);
  }
  return fmt::format("{}", fmt::join(ranges, ","));
}

std::vector<std::vector<double>> rows_of(const Centres& centres) {
  std::vector<std::vector<double>> rows;
  const auto width = static_cast<std::ptrdiff_t>(centres.width);
  for (auto row = centres.values.begin(); row != centres.values.end(); row += width) {
    rows.emplace_back(row, row + width);
  }
  return rows;
}

/// One column of the first centres, under its name. Far from the origin they get more digits.
std::vector<std::string> cells_of(const Centres& centres, std::size_t index,
                                  const table::Column& column) {
  std::vector<double> values;
  for (std::size_t i = index; i < centres.values.size() && values.size() < shown_clusters;
       i += centres.width) {
    values.push_back(centres.values[i]);
  }
  const auto [low, high] = std::ranges::minmax(values);
  const double lost = high > low ? std::log10(std::max(-low, high) / (high - low)) : 0;
  const int digits = 6 + std::clamp(static_cast<int>(lost), 0, 11);
  std::vector cells{column.name.empty() ? fmt::format("column {}", column.index + 1)
                                        : printable(table::excerpt(column.name))};
  for (const double value : values) cells.push_back(fmt::format("{:.{}g}", value, digits));
  return cells;
}

std::size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

std::string cluster_table(const Run& run) {
  const std::vector<std::int64_t>& sizes = run.outcome.result.sizes;
  const int size_width = std::max<int>(fmt::formatted_size("{}", run.input.rows), 4);
  std::vector lines{fmt::format("cluster  {:>{}}   share", "size", size_width)};
  for (std::size_t i = 0; i < std::min(sizes.size(), shown_clusters); ++i) {
    lines.push_back(fmt::format("{:7}  {:{}}  {:5.1f}%", i, sizes[i], size_width,
                                100.0 * sizes[i] / run.input.rows));
  }
  for (std::size_t index = 0; index < run.input.columns.size(); ++index) {
    const auto cells = cells_of(run.outcome.centres, index, run.input.columns[index]);
    const std::size_t width = characters(std::ranges::max(cells, {}, characters));
    const std::size_t gaps = index + 1 < run.input.columns.size() ? 7 : 2;  // with room for dots
    const bool fits = characters(lines[0]) + width + gaps <= line_width;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      lines[i] += fits ? fmt::format("  {:>{}}", cells[i], width) : "  ...";
    }
    if (!fits) break;
  }
  if (sizes.size() > shown_clusters) {
    const auto [least, most] = std::ranges::minmax(std::span(sizes).subspan(shown_clusters));
    lines.push_back(fmt::format("and {} more, of {} to {} rows, which --json lists",
                                sizes.size() - shown_clusters, least, most));
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::vector<std::string> notes(const table::Outline& input) {
  std::vector<std::string> all = input.notes;
  if (input.dropped_rows > 0) {
    all.push_back(fmt::format("dropped {} row{} with a missing value", input.dropped_rows,
                              input.dropped_rows > 1 ? "s" : ""));
  }
  return all;
}

std::vector<std::string> warnings(const oa::cluster::KMeansResult& result) {
  std::vector<std::string> found;
  const auto k = std::ssize(result.sizes);
  if (result.distinct < k) {
    const std::string cause = result.inertia == 0
                                  ? fmt::format("only {} of the points {} distinct, so ",
                                                result.distinct, result.distinct > 1 ? "are" : "is")
                                  : "";
    found.push_back(fmt::format("{}{} of the {} clusters {} empty", cause, k - result.distinct, k,
                                k - result.distinct > 1 ? "are" : "is"));
  }
  if (!result.converged) {
    found.push_back(
        fmt::format("the centres were still moving at iteration {}: raise --max-iter or --tol",
                    result.iterations));
  }
  return found;
}

std::string summary(const Run& run) {
  const auto& result = run.outcome.result;
  const oa::DeviceInfo& device = run.device.info();
  std::string text = fmt::format(
      "device      {} ({}), {}{}{}\n"
      "rows        {}\n"
      "columns     {}{}\n"
      "inertia     {:.10g}\n",
      device.id, device.name, name(result.centres.dtype()), result.streamed ? ", streamed" : "",
      run.ranks > 1 ? fmt::format(", {} ranks", run.ranks) : "", run.input.rows,
      ranges_of(run.input.columns), run.outcome.centres.scale.empty() ? "" : ", standardized",
      result.inertia);
  if (!run.arguments.predict_file) {
    text += fmt::format("iterations  {}, at {:.3g} ms each\n", result.iterations,
                        result.seconds_per_iteration * 1000);
  }
  return text + '\n' + cluster_table(run);
}

std::string json(const Run& run) {
  const auto& result = run.outcome.result;
  std::vector<std::size_t> numbers;
  std::vector<std::string> names;
  for (const table::Column& column : run.input.columns) {
    numbers.push_back(column.index + 1);
    names.push_back(column.name);
  }
  nlohmann::ordered_json document{
      {"backend", run.device.backend()},
      {"device", run.device.id()},
      {"dtype", name(result.centres.dtype())},
      {"ranks", run.ranks},
      {"streamed", result.streamed},
      {"rows", run.input.rows},
      {"dropped_rows", run.input.dropped_rows},
      {"columns", numbers.size()},
      {"column_numbers", numbers},
      {"column_names", names},
      {"k", result.sizes.size()},
  };
  if (!run.arguments.predict_file) {
    document["restarts"] = run.arguments.clustering.restarts;
    document["seed"] = run.arguments.clustering.seed;
    document["tolerance"] = run.outcome.tolerance;
    document["iterations"] = result.iterations;
    document["converged"] = result.converged;
    document["seconds_per_iteration"] = result.seconds_per_iteration;
  }
  document["inertia"] = result.inertia;
  document["sizes"] = result.sizes;
  document["centres"] = rows_of(run.outcome.centres);
  if (!run.outcome.centres.scale.empty()) document["scale"] = run.outcome.centres.scale;
  // A header need not be UTF-8.
  return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace kmeans::report
