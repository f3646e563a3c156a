#include "outcome.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/reductions.hpp>

namespace kmeans {
namespace {

using oa::cluster::KMeansOptions;
using oa::cluster::KMeansResult;

/// scikit-learn's. The last iterations on a large table take long and move few rows.
constexpr double large_table_tolerance = 1e-4;

Scaling scaling_for(const Arguments& arguments, const Input& input,
                    const std::optional<Centres>& given, const oa::cluster::Placement& placement) {
  if (arguments.predict_file) {
    if (given->scale.empty()) return {};
    // Distances do not depend on the offset, and any point among the data keeps them precise.
    return {{given->values.begin(), given->values.begin() + input.width()}, given->scale};
  }
  if (!arguments.standardize) return {};
  auto [mean, deviation] = oa::cluster::column_statistics(input.points(), placement);
  std::ranges::replace(deviation, 0.0, 1.0);
  return {mean, deviation};
}

/// Of each column, estimated from a few rows. Every rank gets the same.
struct Moments {
  Moments(const Input& input, oa::Communicator& ranks)
      : mean(input.width()), variance(input.width()) {
    const std::size_t width = input.width();
    const oa::Array sample =
        input.sample(std::clamp<std::int64_t>(100'000 / input.width(), 20, 1000));
    const auto rows = ranks.allgather(oa::take(input.points(), sample, 0).to_vector<double>());
    const double count = static_cast<double>(rows.size()) / static_cast<double>(width);
    for (std::size_t i = 0; i < rows.size(); ++i) mean[i % width] += rows[i] / count;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      variance[i % width] += (rows[i] - mean[i % width]) * (rows[i] - mean[i % width]) / count;
    }
    total_variance = std::reduce(variance.begin(), variance.end());
  }

  std::vector<double> mean;
  std::vector<double> variance;
  double total_variance = 0;
};

/// Says so if one column all but decides the clusters, as an ID or a smaller unit would.
void warn_of_dominance(const Moments& moments, const Input& input, Terminal& terminal) {
  const auto most = std::ranges::max_element(moments.variance);
  if (input.width() < 2 || *most <= 0.99 * moments.total_variance) return;
  terminal.say(fmt::format(
      "column {} has over 99% of the variance, so the others hardly count: see --standardize",
      input.outline().columns[most - moments.variance.begin()].label()));
}

/// Whether points with this mean squared distance from their centre may be rounded to float32.
/// That then changes the inertia by 3e-5 at worst, and by far less unless few of them are distinct.
bool float32_serves(double squared_centre, double squared_distance) {
  return squared_centre <= 0x1p16 * squared_distance;
}

/// The mean squared distance of a point from its centre.
double spread_within(const KMeansResult& result, const Input& input, oa::Communicator& ranks) {
  std::vector weight{input.weights() ? oa::sum(*input.weights()).item<double>()
                                     : static_cast<double>(input.points().shape(0))};
  ranks.allreduce(weight);
  return result.inertia / weight[0];
}

bool float32_served(const KMeansResult& result, const Input& input, oa::Communicator& ranks) {
  if (result.centres.dtype() != oa::float32) return false;
  const auto rows = static_cast<double>(input.outline().rows);
  const std::vector<double> centres = result.centres.to_vector<double>();
  double squares = 0;
  for (std::size_t i = 0; i < centres.size(); ++i) {
    squares += centres[i] * centres[i] * static_cast<double>(result.sizes[i / input.width()]);
  }
  return float32_serves(squares / rows, spread_within(result, input, ranks));
}

/// Throws if whole numbers lost digits that matter to clusters this narrow.
void check_long_integers(const Outcome& outcome, const Input& input, oa::Communicator& ranks) {
  const std::vector<double>& centres = outcome.centres.values;
  const std::size_t width = input.width();
  std::vector<double> blur(width);
  for (std::size_t i = 0; i < centres.size(); ++i) {
    const double rounding = std::abs(centres[i]) / table::exact_integers;
    if (rounding < 1) continue;
    const double scale = outcome.scaling.scale.empty() ? 1 : outcome.scaling.scale[i % width];
    blur[i % width] +=
        std::pow(rounding / scale, 2) * static_cast<double>(outcome.result.sizes[i / width]);
  }
  const auto most = std::ranges::max_element(blur);
  const auto rows = static_cast<double>(input.outline().rows);
  if (*most / rows <= 1e-6 * spread_within(outcome.result, input, ranks)) return;
  throw table::Error(fmt::format(
      "column {} has whole numbers past 2^53, and float64 cannot hold them far enough apart for "
      "these clusters: subtract its least value, leave it out with --columns, or give --dtype "
      "float64 to have them rounded",
      input.outline().columns[most - blur.begin()].label()));
}

KMeansResult predict(const Input& input, const KMeansOptions& options) {
  KMeansResult result;
  static_cast<oa::cluster::Assignment&>(result) = oa::cluster::predict(
      input.points(), *options.start,
      {.weights = options.weights, .dtype = options.dtype, .placement = options.placement});
  result.centres =
      oa::astype(*options.start, options.dtype.value_or(options.placement.device->default_real()));
  return result;
}

KMeansResult fit(Input& input, std::int64_t k, const KMeansOptions& options) {
  if (input.is_rounded()) {
    KMeansResult result = oa::cluster::kmeans(input.points(), k, options);
    if (float32_served(result, input, *options.placement.ranks)) return result;
  }
  if (input.is_rounded()) input.widen();
  return oa::cluster::kmeans(input.points(), k, options);
}

std::string describe(const oa::cluster::Progress& progress, std::int64_t k, int restarts) {
  const std::string start =
      restarts > 1 ? fmt::format("start {} of {}, ", progress.start + 1, restarts) : "";
  return progress.iterations > 0
             ? fmt::format("clustering: {}iteration {}", start, progress.iterations)
             : fmt::format("clustering: {}picking centre {} of {}", start, progress.seeded, k);
}

}  // namespace

Outcome cluster(const Arguments& arguments, Input& input, std::optional<Centres> given,
                oa::Communicator& ranks, Terminal& terminal) {
  KMeansOptions options = arguments.clustering;
  options.placement.device = ranks.device();
  options.placement.ranks = &ranks;
  options.weights = input.weights();
  options.keep_labels = arguments.labels_file || arguments.plot_file;
  const bool is_small = input.outline().rows * input.width() <= small_table;
  options.tolerance = arguments.tolerance.value_or(is_small ? 0 : large_table_tolerance);
  if (!arguments.tolerance) options.variance_cap = 10;
  const std::int64_t k = given ? given->count() : *arguments.k;
  options.progress = [&](const oa::cluster::Progress& progress) {
    terminal.show_progress(describe(progress, k, options.restarts));
    return true;
  };

  if (given) {
    const std::size_t width = given->width;
    given = paired_with(*given, input.outline().columns, terminal);
    if (arguments.predict_file && given->width < width) {
      throw table::Error(
          fmt::format("the centres have {} columns, but --columns picks {}", width, given->width));
    }
  }
  Outcome outcome{.scaling = scaling_for(arguments, input, given, options.placement),
                  .tolerance = options.tolerance};
  if (!outcome.scaling.scale.empty()) {
    input.rescale(outcome.scaling);
  } else if (!arguments.predict_file) {
    const Moments moments(input, ranks);
    warn_of_dominance(moments, input, terminal);
    // No cluster is wider than the whole, so this spares a fit that would be done again.
    const double squared_mean =
        std::inner_product(moments.mean.begin(), moments.mean.end(), moments.mean.begin(), 0.0);
    if (input.is_rounded() && !float32_serves(squared_mean, moments.total_variance)) input.widen();
  }
  if (given) {
    std::vector<double> start = given->values;
    outcome.scaling.apply(std::span(start));
    options.start = oa::asarray(start, {k, input.width()}, input.points().device());
  }

  outcome.result = arguments.predict_file ? predict(input, options) : fit(input, k, options);
  outcome.centres =
      arguments.predict_file
          ? *given
          : Centres{.width = input.outline().columns.size(),
                    .values = outcome.scaling.undone(outcome.result.centres.to_vector<double>()),
                    .scale = outcome.scaling.scale};
  if (input.outline().long_integers && !options.dtype) check_long_integers(outcome, input, ranks);
  return outcome;
}

}  // namespace kmeans
