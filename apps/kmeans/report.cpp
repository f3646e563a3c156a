#include "report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <span>

namespace report {
namespace {

/// More than these would flood a terminal. The JSON has them all.
constexpr std::size_t shown_clusters = 20;
constexpr std::size_t shown_columns = 6;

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

std::vector<std::vector<double>> rows_of(const omniarray::Array& centres) {
  const auto values = centres.to_vector<double>();
  std::vector<std::vector<double>> rows;
  for (auto row = values.begin(); row != values.end(); row += centres.shape(1)) {
    rows.emplace_back(row, row + centres.shape(1));
  }
  return rows;
}

std::string cluster_table(const Run& run) {
  const auto centres = rows_of(run.result.centres);
  std::string text = "cluster       size  centre";
  for (std::size_t i = 0; i < std::min(centres.size(), shown_clusters); ++i) {
    const auto shown = std::span(centres[i]).first(std::min(centres[i].size(), shown_columns));
    text += fmt::format("\n{:7} {:10}  {:.6g}{}", i, run.result.sizes[i], fmt::join(shown, ", "),
                        shown.size() < centres[i].size() ? ", ..." : "");
  }
  if (centres.size() > shown_clusters) {
    text += fmt::format("\nand {} more, which --json lists", centres.size() - shown_clusters);
  }
  return text;
}

}  // namespace

std::vector<std::string> warnings(const omniarray::cluster::KMeansResult& result) {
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
    found.push_back(fmt::format(
        "the centres were still moving at iteration {}: raise --max-iter, or give a --tol",
        result.iterations));
  }
  return found;
}

std::string summary(const Run& run) {
  const auto& result = run.result;
  const omniarray::DeviceInfo& device = result.centres.device().info();
  return fmt::format(
      "device      {} ({}), {}\n"
      "rows        {}\n"
      "columns     {}\n"
      "inertia     {:.10g}\n"
      "iterations  {}, at {:.3g} ms each\n\n{}",
      device.id, device.name, name(result.centres.dtype()), run.input.rows,
      ranges_of(run.input.columns), result.inertia, result.iterations,
      result.seconds_per_iteration * 1000, cluster_table(run));
}

std::string json(const Run& run) {
  const auto& result = run.result;
  const omniarray::Device device = result.centres.device();
  std::vector<std::size_t> numbers;
  std::vector<std::string> names;
  for (const table::Column& column : run.input.columns) {
    numbers.push_back(column.index + 1);
    names.push_back(column.name);
  }
  const nlohmann::ordered_json document{
      {"backend", device.backend()},
      {"device", device.id()},
      {"dtype", name(result.centres.dtype())},
      {"rows", run.input.rows},
      {"dropped_rows", run.input.dropped_rows},
      {"columns", numbers.size()},
      {"column_numbers", numbers},
      {"column_names", names},
      {"k", result.sizes.size()},
      {"restarts", run.options.restarts},
      {"seed", run.options.seed},
      {"iterations", result.iterations},
      {"converged", result.converged},
      {"inertia", result.inertia},
      {"seconds_per_iteration", result.seconds_per_iteration},
      {"sizes", result.sizes},
      {"centres", rows_of(result.centres)},
  };
  // A header need not be UTF-8.
  return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace report
