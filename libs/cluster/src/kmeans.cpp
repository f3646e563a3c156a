#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <omniarray/cluster.hpp>
#include <utility>

#include "assigner.hpp"
#include "checks.hpp"
#include "closest.hpp"
#include "precision.hpp"
#include "seeding.hpp"
#include "statistics.hpp"

namespace omniarray::cluster {
namespace {

using Clock = std::chrono::steady_clock;
using std::int64_t;

double median(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Rows rounded(const Dataset& data, Rows rows) {
  for (double& value : rows) value = data.rounded(value);
  return rows;
}

/// What one start gives.
struct Run {
  Rows centres;
  int iterations = 0;
  bool converged = false;
  Assignment assignment;
};

/// All the starts of a fit, in one type.
class Fit {
 public:
  Fit(Dataset& data, int64_t k, const KMeansOptions& options)
      : data_(data), k_(k), options_(options), engine_(options.seed) {
    if (k > data.total_rows) {
      throw ValueError(fmt::format("{}: k = {} is more than the number of points, {}", data.caller,
                                   k, data.total_rows));
    }
    if (data.total_weight == 0) throw ValueError(fmt::format("{}: every weight is 0", data.caller));
    kernels_ = kernels_for(data, k, options);
  }

  Rows next_start() {
    if (options_.start) return rounded(data_, options_.start->to_vector<double>());
    return seed_centres(data_, kernels_, k_, options_.seeding, engine_,
                        [&](int64_t seeded) { report(seeded, 0); });
  }

  Run best_run(std::optional<Device> labels_place) {
    const double least_movement = options_.tolerance > 0 ? options_.tolerance * mean_variance() : 0;
    // With several starts, one more pass for the winner's labels saves holding two sets.
    const bool is_single = options_.restarts == 1;
    Run best;
    for (start_ = 0; start_ < options_.restarts; ++start_) {
      Run run = iterate(next_start(), least_movement, is_single ? labels_place : std::nullopt);
      if (start_ == 0 || run.assignment.inertia < best.assignment.inertia * (1 - tie_share)) {
        best = std::move(run);
      }
    }
    if (labels_place && !is_single) {
      best.assignment = assess(data_, *direct_assigner(data_, k_), best.centres, labels_place);
    }
    return best;
  }

  [[nodiscard]] double seconds_per_iteration() const { return median(seconds_); }

 private:
  void report(int64_t seeded, int iterations) const {
    if (options_.progress && !options_.progress({start_, seeded, iterations})) {
      throw Cancelled(fmt::format("{}: cancelled", data_.caller));
    }
  }

  [[nodiscard]] double mean_variance() const {
    double total = 0;
    for (const double deviation : statistics_of(data_).deviation) total += deviation * deviation;
    return total / static_cast<double>(data_.columns);
  }

  Run iterate(Rows start, double least_movement, std::optional<Device> labels_place) {
    data_.drop_scratch();  // of seeding, which bounds and labels would come on top of
    const bool is_bounded = kernels_ && options_.use_bounds.value_or(bounds_pay(data_, k_));
    const auto assigner =
        is_bounded ? bounded_assigner(data_, *kernels_, k_) : direct_assigner(data_, k_);
    Run run{.centres = std::move(start)};
    while (true) {
      const auto began = Clock::now();
      const double movement = step(*assigner, run.centres);
      seconds_.push_back(std::chrono::duration<double>(Clock::now() - began).count());
      report(k_, ++run.iterations);
      const bool is_last = run.iterations == options_.max_iterations;
      if (movement > least_movement && !is_last) continue;

      run.assignment = {};
      run.assignment = assess(data_, *assigner, run.centres, labels_place);
      if (options_.variance_cap) {
        const double within =
            run.assignment.inertia / data_.total_weight / static_cast<double>(data_.columns);
        least_movement =
            std::min(least_movement, options_.tolerance * *options_.variance_cap * within);
      }
      run.converged = movement <= least_movement;
      if (run.converged || is_last) break;
    }
    return run;
  }

  /// One iteration. Returns the sum of the squared moves, or infinity after a relocation.
  double step(Assigner& assigner, Rows& centres) const {
    assigner.set_centres(centres);
    Totals totals = assigner.totals();
    data_.ranks.allreduce(totals);
    totals = merged(data_, k_, std::move(totals));
    const std::span weights = std::span(totals).last(k_);
    if (std::ranges::count(weights, 0) == 0) return move_to_means(centres, totals);
    return relocate_empty(centres, weights) ? HUGE_VAL : 0;
  }

  /// Returns the sum of the squared moves.
  double move_to_means(Rows& centres, const Totals& totals) const {
    const int64_t d = data_.columns;
    double movement = 0;
    for (int64_t c = 0; c < k_; ++c) {
      for (int64_t j = 0; j < d; ++j) {
        const double mean = data_.rounded(data_.origin[j] + totals[c * d + j] / totals[k_ * d + c]);
        const double move = mean - std::exchange(centres[c * d + j], mean);
        movement += move * move;
      }
    }
    return movement;
  }

  /// Moves each empty cluster's centre to the point that is then farthest from any centre, and
  /// returns whether any point was off a centre. The others stay where they are: the mean of equal
  /// points can be off by a rounding, and chasing that error would never end.
  bool relocate_empty(Rows& centres, std::span<const double> weights) const {
    Closest closest(data_);
    closest.add(centres);
    bool has_moved = false;
    for (int64_t c = 0; c < k_; ++c) {
      if (weights[c] != 0) continue;
      const Rows point = closest.farthest();
      if (point.empty()) break;
      std::ranges::copy(point, centres.begin() + c * data_.columns);
      closest.add(point);
      has_moved = true;
    }
    return has_moved;
  }

  const Dataset& data_;
  int64_t k_;
  const KMeansOptions& options_;
  std::optional<Kernels> kernels_;
  std::mt19937_64 engine_;
  int start_ = 0;
  std::vector<double> seconds_;  ///< of each iteration
};

void fit_in_enough_precision(std::string_view caller, const Array& points, int64_t k,
                             const KMeansOptions& options,
                             const std::function<bool(Fit&, const Dataset&)>& attempt) {
  check_options(caller, points, k, options);
  in_enough_precision({caller, points, options.weights, options.placement}, points.dtype(),
                      options.dtype, options.start ? options.start->to_vector<double>() : Rows{},
                      [&](Dataset& data) {
                        Fit fit(data, k, options);
                        return attempt(fit, data);
                      });
}

}  // namespace

KMeansResult kmeans(const Array& points, int64_t k, const KMeansOptions& options) {
  KMeansResult result;
  fit_in_enough_precision("kmeans", points, k, options, [&](Fit& fit, const Dataset& data) {
    result = {};
    const Run best =
        fit.best_run(options.keep_labels ? std::optional(points.device()) : std::nullopt);
    static_cast<Assignment&>(result) = best.assignment;
    result.centres = data.upload(best.centres, points.device());
    result.distinct = k - std::ranges::count(result.sizes, 0);
    result.iterations = best.iterations;
    result.converged = best.converged;
    result.seconds_per_iteration = fit.seconds_per_iteration();
    return !is_too_coarse(data, best.centres, result);
  });
  return result;
}

Array starting_centres(const Array& points, int64_t k, const KMeansOptions& options) {
  Array centres;
  fit_in_enough_precision("starting_centres", points, k, options,
                          [&](Fit& fit, const Dataset& data) {
                            centres = data.upload(fit.next_start(), points.device());
                            return true;
                          });
  return centres;
}

Assignment predict(const Array& points, const Array& centres, const PredictOptions& options) {
  check_centres("predict", points, centres);
  const Rows given = centres.to_vector<double>();
  Assignment result;
  in_enough_precision(
      {"predict", points, options.weights, options.placement},
      result_type(points.dtype(), centres.dtype()), options.dtype, given, [&](const Dataset& data) {
        result = assess(data, *direct_assigner(data, centres.shape(0)), given, points.device());
        return !is_too_coarse(data, given, result);
      });
  return result;
}

}  // namespace omniarray::cluster
