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

Closest::Closest(const Dataset& data) : data_(data) {
  for (std::size_t index = 0; index < data.block_count(); ++index) {
    const Array points = data.kept_block(index).points;
    blocks_.push_back(full({points.shape(0)}, std::numeric_limits<double>::infinity(), data.real,
                           points.device()));
  }
}

Array Closest::distances(const Block& block) const { return blocks_[block.index].to(data_.device); }

void Closest::use(const Kernels& kernels, int64_t k) {
  pruning_.emplace(Pruning{kernels, zeros({k, data_.columns}, data_.real, data_.device)});
  for (const Array& block : blocks_) {
    pruning_->owners.push_back(zeros(block.shape(), int32, data_.device));
  }
}

Closest::Outcomes Closest::outcomes_of(const Array& candidates) const {
  if (!pruning_) {
    return [=, this](const Block& block) {
      const Array points = data_.reals(block.points);
      const Array before = distances(block);
      if (data_.columns > short_row) {
        const Array to_each = wide_squared_distance(points, expand_dims(candidates, 1));
        const Array table = minimum(before, cast(to_each, data_.real));
        eval(table);
        return unstack(table);
      }
      // As outputs of one kernel, they share each load of a point.
      std::vector<Array> each = unstack(candidates);
      for (Array& one : each) one = minimum(before, squared_distance(points, one));
      eval(each);
      return each;
    };
  }
  const Array gaps = squared_distance(expand_dims(pruning_->centres, 1), candidates);
  return [=, this](const Block& block) {
    const Kernels& kernels = pruning_->kernels;
    const int64_t n = block.points.shape(0);
    const int64_t count = candidates.shape(0);
    Array result = empty({count, n}, data_.real, data_.device);
    kernels.try_candidates.launch(
        grid_over(n),
        {out(result), block.points, distances(block), pruning_->owners[block.index], candidates,
         gaps, n, count, kernels.margin, kernels.tiny},
        {.timed = false});
    return unstack(result);
  };
}

void Closest::lower(std::size_t block, const Array& distances) {
  eval(distances);
  if (pruning_) {
    Array& owners = pruning_->owners[block];
    owners = where(distances < blocks_[block], pruning_->count, owners);
    eval(owners);
  }
  blocks_[block] = distances;
}

void Closest::note(const Array& centre) {
  if (pruning_) pruning_->centres[pruning_->count++] = centre;
}

void Closest::add(const Rows& centres) {
  const Array added = data_.upload(centres);
  const auto outcomes = outcomes_of(added);
  const Device home = data_.kept().points.device();
  data_.for_each_block([&](const Block& block) {
    // Only now that this block is on its way, so that it travels while the last one is at work.
    if (block.index > 0) blocks_[block.index - 1] = blocks_[block.index - 1].to(home);
    if (added.shape(0) == 1) return lower(block.index, outcomes(block)[0]);
    const Array points = expand_dims(data_.reals(block.points), 1);
    lower(block.index, minimum(distances(block), min(squared_distance(points, added), 1)));
  });
  if (!blocks_.empty()) blocks_.back() = blocks_.back().to(home);
  note(added[0]);
}

Rows Closest::add_best(const Rows& candidates) {
  const Array tried = data_.upload(candidates);
  const int64_t count = tried.shape(0);
  // Storing the outcomes saves a second pass, and is affordable beside long rows.
  const int64_t row_bytes = data_.columns * item_size(data_.kept().points.dtype());
  const bool stores = !data_.is_streamed && 4 * count * item_size(data_.real) <= row_bytes;
  const auto outcomes = outcomes_of(tried);
  std::vector<std::vector<Array>> stored;
  const std::vector<double> sums = data_.total(count, [&](const Block& block) {
    std::vector<Array> each = outcomes(block);
    if (stores) stored.push_back(each);
    for (Array& one : each) one = sum(block.weighted(cast(one, data_.wide)));
    eval(each);
    return stack(each);
  });

  const double good_enough = std::ranges::min(sums) * (1 + tie_share);
  const int64_t best =
      std::ranges::find_if(sums, [&](double sum) { return sum <= good_enough; }) - sums.begin();
  Rows centre(candidates.begin() + best * data_.columns,
              candidates.begin() + (best + 1) * data_.columns);
  if (stores) {
    for (std::size_t index = 0; index < stored.size(); ++index)
      lower(index, stored[index][best].copy());
    note(tried[best]);
  } else {
    add(centre);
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
