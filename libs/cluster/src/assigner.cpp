#include "assigner.hpp"

#include "distance.hpp"

namespace omniarray::cluster {
namespace {

using std::int64_t;

class DirectAssigner final : public Assigner {
 public:
  DirectAssigner(const Dataset& data, int64_t k) : data_(data), tally_(data, k) {}

  void set_centres(const Rows& centres) override { centres_ = data_.upload(centres); }

  Totals totals() override {
    const DeviceInfo& device = data_.device.info();
    // A CPU gives each task of a keyed sum many points for each bin, which may leave cores idle.
    const int64_t least_to_fuse =
        device.kind == DeviceKind::cpu ? 32 * centres_.shape(0) * (device.compute_units - 1) : 0;
    data_.for_each_block([&](const Block& block) {
      const Array nearest = labels(block);
      if (nearest.size() < least_to_fuse) eval(nearest);
      tally_.add(block, nearest);
    });
    return tally_.take_totals();
  }

  Array labels(const Block& block) override {
    return nearest_centre(data_.reals(block.points), centres_);
  }

 private:
  const Dataset& data_;
  Tally tally_;
  Array centres_;
};

}  // namespace

std::unique_ptr<Assigner> direct_assigner(const Dataset& data, int64_t k) {
  return std::make_unique<DirectAssigner>(data, k);
}

Assignment assess(const Dataset& data, Assigner& assigner, const Rows& centres,
                  std::optional<Device> labels_place) {
  assigner.set_centres(centres);
  const Array table = data.upload(centres);
  Assignment result{.streamed = data.is_streamed};
  if (labels_place) result.labels = empty({data.rows}, int32, *labels_place);
  Array sizes = zeros({table.shape(0)}, int64, data.device);
  // A block's labels are read once the next block is on its way.
  std::optional<std::pair<Slice, Array>> unread;
  const auto keep_unread = [&] {
    if (unread) result.labels[unread->first] = astype(unread->second, int32).to(*labels_place);
  };
  result.inertia = data.total(1, [&](const Block& block) {
    keep_unread();
    const Array labels = assigner.labels(block);
    eval(labels);
    if (labels_place) unread.emplace(block.rows, labels);
    sizes = scatter_add(sizes, labels, 1);
    eval(sizes);
    return sum(
        block.weighted(wide_squared_distance(data.reals(block.points), take(table, labels, 0))));
  })[0];
  keep_unread();
  result.sizes = sizes.to_vector<int64_t>();
  data.ranks.allreduce(result.sizes);
  return result;
}

}  // namespace omniarray::cluster
