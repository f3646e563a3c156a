// Lloyd's assignment with the triangle inequality, after Elkan and Yinyang k-means. Bounds only
// clear points of doubt; `nearest_centre` labels the rest. The totals follow the points that move.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "assigner.hpp"

namespace omniarray::cluster {
namespace {

using std::int64_t;

/// A total that has shrunk by this factor has lost too many of its bits, and is added up afresh.
constexpr double most_shrinkage = 4096;
/// The most of the points that is gathered at once.
constexpr int64_t batch_bytes = 4 << 20;

/// The bounds take at most a sixth of the points' size, or a third of points in bytes. Neighbours
/// in order share one.
int64_t group_size_for(const Dataset& data, int64_t k) {
  const int64_t row_bytes = data.columns * std::max(item_size(data.kept().points.dtype()), 2);
  const int64_t groups = std::clamp<int64_t>(row_bytes / 6 / item_size(data.real), 1, k);
  return (k + groups - 1) / groups;
}

class BoundedAssigner final : public Assigner {
 public:
  BoundedAssigner(const Dataset& data, const Kernels& kernels, int64_t k)
      : data_(data),
        kernels_(kernels),
        k_(k),
        group_size_(group_size_for(data, k)),
        epsilon_(finfo(data.real).eps),
        batch_rows_(
            std::bit_floor<std::size_t>(batch_bytes / item_size(data.real) / data.columns + 1)),
        tally_(data, k),
        labels_(data.rows),
        doubtful_(data.rows),
        travelled_((k + group_size_ - 1) / group_size_),
        upper_(full({data.rows}, std::numeric_limits<double>::infinity(), data.real, data.device)),
        lower_(zeros({data.rows, std::ssize(travelled_)}, data.real, data.device)) {}

  void set_centres(const Rows& centres) override {
    if (centres == centres_) return;
    const Array table = data_.upload(centres);
    if (centres_.empty()) {
      data_.for_each_block([&](const Block& block) {
        const std::span labels(&labels_[*block.rows.start], block.points.shape(0));
        cast(nearest_centre(data_.reals(block.points), table), int32)
            .read(std::as_writable_bytes(labels));
      });
    } else {
      mark_doubtful(table, record_moves(centres));
      settle_doubtful(table);
    }
    centres_ = centres;
  }

  Totals totals() override {
    if (totals_.empty() || has_shrunk()) {
      data_.for_each_block([&](const Block& block) { tally_.add(block, labels(block)); });
      totals_ = tally_.take_totals();
      peaks_ = magnitudes();
      data_.drop_scratch();  // of the sum, which is seldom needed again
    }
    return totals_;
  }

  Array labels(const Block& block) override {
    const int64_t count = block.points.shape(0);
    return asarray(std::span(&labels_[*block.rows.start], count), {count}, data_.device);
  }

 private:
  [[nodiscard]] double rounded_up(double value) const {
    return data_.rounded(value * (1 + 2 * epsilon_));
  }

  /// Bounds on how far each centre has gone, which also go into `travelled_`.
  std::vector<double> record_moves(const Rows& centres) {
    std::vector<double> moves(k_);
    for (int64_t c = 0; c < k_; ++c) {
      const double* now = &centres[c * data_.columns];
      const double* before = &centres_[c * data_.columns];
      if (std::equal(now, now + data_.columns, before)) continue;
      const double squared =
          std::transform_reduce(now, now + data_.columns, before, 0.0, std::plus{},
                                [](double a, double b) { return (a - b) * (a - b); });
      moves[c] = rounded_up(std::sqrt(squared) * (1 + kernels_.margin) + kernels_.tiny);
    }
    for (int64_t g = 0; g < std::ssize(travelled_); ++g) {
      const double longest = *std::max_element(moves.begin() + g * group_size_,
                                               moves.begin() + std::min(k_, (g + 1) * group_size_));
      if (longest > 0) travelled_[g] = rounded_up(travelled_[g] + longest);
    }
    return moves;
  }

  void mark_doubtful(const Array& table, const std::vector<double>& moves) {
    kernels_.find_doubtful.launch(
        grid_over(data_.rows),
        {out(doubtful_), upper_, lower_, data_.kept().points, in(labels_), table,
         reals_on(data_.device, moves, data_.real), reals_on(data_.device, travelled_, data_.real),
         data_.rows, k_, std::ssize(travelled_), group_size_, kernels_.margin, kernels_.tiny},
        {.timed = false});
  }

  void settle_doubtful(const Array& table) {
    std::vector<int64_t> rows;
    for (auto next = doubtful_.begin(); next != doubtful_.end();) {
      next = std::find(next, doubtful_.end(), 1);
      if (next != doubtful_.end()) rows.push_back(next++ - doubtful_.begin());
      if (rows.size() == batch_rows_ || (next == doubtful_.end() && !rows.empty())) {
        relabel(rows, table);
        rows.clear();
      }
    }
    std::ranges::transform(totals_, tally_.take_totals(), totals_.begin(), std::plus{});
  }

  /// A point that moves is added to its new cluster, and with the opposite weight to its old one.
  void relabel(const std::vector<int64_t>& rows, const Array& table) {
    const Block& all = data_.kept();
    const Array points = data_.reals(take(all.points, on_device(rows), 0));
    eval(points);
    const auto nearest = nearest_centre(points, table).to_vector<int64_t>();
    std::vector<int64_t> moved, clusters;
    std::vector<float> signs;
    for (std::size_t n = 0; n < rows.size(); ++n) {
      std::int32_t& label = labels_[rows[n]];
      if (label == nearest[n]) continue;
      moved.insert(moved.end(), 2, rows[n]);
      clusters.insert(clusters.end(), {label, nearest[n]});
      signs.insert(signs.end(), {-1, 1});
      label = static_cast<std::int32_t>(nearest[n]);
    }
    if (moved.empty()) return;
    const Array positions = on_device(moved);
    Array weights = cast(on_device(signs), data_.wide);
    if (all.weights) weights = weights * cast(take(*all.weights, positions, 0), data_.wide);
    tally_.add({.points = take(all.points, positions, 0), .weights = weights}, on_device(clusters));
  }

  /// Padded with zeros to one of a few sizes, since the pool keeps a block of each that it has
  /// seen.
  template <class T>
  [[nodiscard]] Array on_device(std::vector<T> values) const {
    values.resize(std::bit_ceil(values.size()));
    return asarray(values, {std::ssize(values)}, data_.device);
  }

  /// For each cluster its largest sum, and then for each its weight.
  [[nodiscard]] std::vector<double> magnitudes() const {
    const std::vector<double> totals = merged(data_, k_, totals_);
    std::vector<double> sizes(k_);
    for (int64_t c = 0; c < k_; ++c) {
      for (const double sum : std::span(&totals[c * data_.columns], data_.columns)) {
        sizes[c] = std::max(sizes[c], std::abs(sum));
      }
    }
    sizes.insert(sizes.end(), totals.end() - k_, totals.end());
    return sizes;
  }

  /// As when an outlier has left a cluster. This updates the peaks.
  bool has_shrunk() {
    const std::vector<double> now = magnitudes();
    for (std::size_t n = 0; n < now.size(); ++n) {
      if (now[n] * most_shrinkage < peaks_[n]) return true;
      peaks_[n] = std::max(peaks_[n], now[n]);
    }
    return false;
  }

  const Dataset& data_;
  const Kernels& kernels_;
  int64_t k_;
  int64_t group_size_;
  double epsilon_;
  std::size_t batch_rows_;

  Tally tally_;
  Rows centres_;
  std::vector<std::int32_t> labels_;
  std::vector<std::uint8_t> doubtful_;
  std::vector<double> travelled_;
  Array upper_;
  Array lower_;
  Totals totals_;
  std::vector<double> peaks_;  ///< the greatest magnitudes since the totals were added up afresh
};

}  // namespace

bool bounds_pay(const Dataset& data, int64_t k) {
  // A bound that fails costs a distance to each of its group, and on a short row one of those costs
  // several of the fused kernel's.
  return group_size_for(data, k) <= std::max<int64_t>(16, data.columns / 8);
}

std::unique_ptr<Assigner> bounded_assigner(const Dataset& data, const Kernels& kernels, int64_t k) {
  return std::make_unique<BoundedAssigner>(data, kernels, k);
}

}  // namespace omniarray::cluster
