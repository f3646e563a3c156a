#include "closest.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "distance.hpp"
#include "sampling.hpp"

namespace omniarray::cluster {

using std::int64_t;

Closest::Closest(const Dataset& data, const std::optional<Kernels>& kernels)
    : data_(data), kernels_(kernels) {
  for (std::size_t index = 0; index < data.block_count(); ++index) {
    const Array points = data.kept_block(index).points;
    blocks_.push_back(full({points.shape(0)}, std::numeric_limits<double>::infinity(), data.real,
                           points.device()));
  }
}

Array Closest::distances(const Block& block) const { return blocks_[block.index].to(data_.device); }

Array Closest::outcomes(const Block& block, const Array& candidates) const {
  if (!kernels_) {
    const Array to_each =
        wide_squared_distance(data_.reals(block.points), expand_dims(candidates, 1));
    return minimum(distances(block), cast(to_each, data_.real));
  }
  const int64_t n = block.points.shape(0);
  Array result = empty({candidates.shape(0), n}, data_.real, data_.device);
  kernels_->try_candidates.launch(n,
                                  {out(result), block.points, distances(block), candidates, n,
                                   data_.columns, candidates.shape(0)},
                                  {.timed = false});
  return result;
}

void Closest::add(const Rows& centres) {
  const Array added = data_.upload(centres);
  const Device home = data_.kept().points.device();
  data_.for_each_block([&](const Block& block) {
    // Only now that this block is on its way, so that it travels while the last one is at work.
    if (block.index > 0) blocks_[block.index - 1] = blocks_[block.index - 1].to(home);
    Array& closest = blocks_[block.index];
    if (added.shape(0) == 1) {
      closest = outcomes(block, added)[0];
    } else {
      const Array points = expand_dims(data_.reals(block.points), 1);
      closest = minimum(distances(block), min(squared_distance(points, added), 1));
    }
    eval(closest);
  });
  if (!blocks_.empty()) blocks_.back() = blocks_.back().to(home);
}

Rows Closest::add_best(const Rows& candidates) {
  const Array tried = data_.upload(candidates);
  const int64_t count = tried.shape(0);
  // Storing the outcomes saves a second pass, and is affordable beside long rows.
  const int64_t row_bytes = data_.columns * item_size(data_.kept().points.dtype());
  const bool stores = !data_.is_streamed && 4 * count * item_size(data_.real) <= row_bytes;
  std::vector<Array> stored;
  const std::vector<double> sums = data_.total(count, [&](const Block& block) {
    const Array each = outcomes(block, tried);
    if (stores) eval(stored.emplace_back(each));
    return sum(block.weighted(cast(each, data_.wide)), 1);
  });

  const double good_enough = std::ranges::min(sums) * (1 + tie_share);
  const int64_t best =
      std::ranges::find_if(sums, [&](double sum) { return sum <= good_enough; }) - sums.begin();
  Rows centre(candidates.begin() + best * data_.columns,
              candidates.begin() + (best + 1) * data_.columns);
  if (!stores) add(centre);
  for (std::size_t index = 0; index < stored.size(); ++index) {
    blocks_[index] = stored[index][best].copy();
    eval(blocks_[index]);
  }
  return centre;
}

Array Closest::chances(std::size_t block, Chance chance) const {
  const Array& closest = blocks_[block];
  return data_.kept_block(block).weighted(
      cast(chance == Chance::distance ? closest : closest > 0, closest.device().default_real()));
}

Rows Closest::pick(const std::vector<double>& draws, Chance chance) const {
  std::vector<double> of_blocks;
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    of_blocks.push_back(sum(chances(index, chance)).item<double>());
  }
  const auto of_ranks =
      data_.ranks.allgather<double>({std::accumulate(of_blocks.begin(), of_blocks.end(), 0.0)});
  if (std::ranges::max(of_ranks) == 0) return {};

  struct Request {
    std::vector<std::size_t> slots;
    std::vector<double> draws;
  };
  std::map<std::size_t, Request> by_block;
  for (std::size_t slot = 0; slot < draws.size(); ++slot) {
    const Landing rank = land(of_ranks, draws[slot]);
    if (std::cmp_not_equal(rank.index, data_.ranks.rank())) continue;
    const Landing block = land(of_blocks, rank.draw);
    by_block[block.index].slots.push_back(slot);
    by_block[block.index].draws.push_back(block.draw);
  }

  Rows picked(draws.size() * data_.columns);
  for (const auto& [index, request] : by_block) {
    const Array weights = chances(index, chance);
    const Array within = reals_on(weights.device(), request.draws, weights.dtype());
    const Array rows = take(data_.kept_block(index).points, pick_by_weight(weights, within), 0);
    const Rows values = data_.reals(rows).to_vector<double>();
    for (std::size_t n = 0; n < request.slots.size(); ++n) {
      std::copy_n(&values[n * data_.columns], data_.columns,
                  &picked[request.slots[n] * data_.columns]);
    }
  }
  data_.ranks.allreduce(picked);
  return picked;
}

Rows Closest::farthest() const {
  double longest = 0;
  Rows point(data_.columns);
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    const Block block = data_.kept_block(index);
    const Array counted =
        block.weights ? where(*block.weights > 0, blocks_[index], 0) : blocks_[index];
    if (const auto distance = max(counted).item<double>(); distance > longest) {
      longest = distance;
      point = data_.reals(block.points[argmax(counted).item<int64_t>()]).to_vector<double>();
    }
  }
  const auto of_ranks = data_.ranks.allgather<double>({longest});
  const auto winner = std::ranges::max_element(of_ranks);
  if (*winner == 0) return {};
  if (winner - of_ranks.begin() != data_.ranks.rank()) std::ranges::fill(point, 0);
  data_.ranks.allreduce(point);
  return point;
}

}  // namespace omniarray::cluster
