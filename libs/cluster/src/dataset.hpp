// One rank's points, as blocks that a pass visits in order.
#pragma once

#include <functional>
#include <omniarray/cluster.hpp>
#include <omniarray/omniarray.hpp>
#include <string_view>

#include "distance.hpp"

namespace omniarray::cluster {

/// Rows of d coordinates, end to end on the host. Every rank has the same.
using Rows = std::vector<double>;

/// `values` along one axis, as float32 or float64.
Array reals_on(Device device, const std::vector<double>& values, DType dtype);

/// Some of the points.
struct Block {
  /// `values`, whose last axis has an entry for each point, times the weights.
  [[nodiscard]] Array weighted(const Array& values) const {
    return weights ? values * *weights : values;
  }

  std::size_t index = 0;
  Slice rows;
  Array points;                  ///< in their stored type, if the device has that
  std::optional<Array> weights;  ///< in the widest type
};

/// The public functions' common arguments.
struct Source {
  std::string_view caller;
  const Array& points;
  const std::optional<Array>& weights;
  const Placement& placement;

  [[nodiscard]] Device device() const { return placement.device.value_or(points.device()); }
};

class Dataset {
 public:
  /// Places the points, and checks them and the weights in one pass.
  Dataset(const Source& source, DType real_type);

  /// Visits each block on the device. If it is streamed, the next is sent while `visit`'s kernels
  /// run, so `visit` should start them and read nothing.
  void for_each_block(const std::function<void(const Block&)>& visit) const;
  /// The sum of `term`, which gives `count` numbers in the widest type, over all ranks' blocks.
  [[nodiscard]] std::vector<double> total(std::int64_t count,
                                          const std::function<Array(const Block&)>& term) const;

  [[nodiscard]] std::size_t block_count() const { return (rows + block_rows - 1) / block_rows; }
  /// A block where it is kept, which is on the device unless it is streamed.
  [[nodiscard]] Block kept_block(std::size_t index) const;
  /// All of this rank's points, where they are kept.
  [[nodiscard]] const Block& kept() const { return kept_; }
  /// Grid kernels need the rows next to one another. This copies a view that has them otherwise.
  void make_contiguous();
  /// Has the pool give back what a phase has left in it, if that is much of the host's memory.
  void drop_scratch() const;

  /// Points in the type of the arithmetic.
  [[nodiscard]] Array reals(const Array& points) const { return cast(points, real); }
  /// Points less `origin`, in the widest type.
  [[nodiscard]] Array offsets(const Array& points) const;
  /// (count, d) on the device, or on `place`, in the type of the arithmetic.
  [[nodiscard]] Array upload(const Rows& values, std::optional<Device> place = {}) const;
  /// To the type of the arithmetic.
  [[nodiscard]] double rounded(double value) const {
    return real == float32 ? static_cast<float>(value) : value;
  }

  std::string_view caller;
  Communicator& ranks;
  Device device;
  DType real;  ///< of centres and distances
  DType wide;  ///< of sums
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t first_row = 0;   ///< among the rows of all ranks
  std::int64_t total_rows = 0;  ///< of all ranks
  double total_weight = 0;      ///< of all ranks
  std::int64_t block_rows = 1;
  bool is_streamed = false;
  std::vector<double> lowest;   ///< for each column, over all ranks
  std::vector<double> highest;  ///< likewise
  /// Near each column that is far from zero, and such that subtracting it is exact.
  std::vector<double> origin;

 private:
  void agree_on_shape();
  void place(std::uint64_t memory_limit);
  void survey();
  void check_weights();
  [[nodiscard]] Block on_device(const Block& block) const;

  Block kept_;
  std::optional<Array> origin_;  ///< on the device, unless it is zero
};

}  // namespace omniarray::cluster
