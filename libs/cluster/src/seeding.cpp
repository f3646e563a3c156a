#include "seeding.hpp"

#include <cmath>
#include <set>

#include "closest.hpp"

namespace omniarray::cluster {
namespace {

using std::int64_t;

/// The standard fixes the engine's output, but not that of its distributions.
std::vector<double> draw(std::mt19937_64& engine, int64_t count) {
  std::vector<double> draws(count);
  for (double& value : draws) value = static_cast<double>(engine() >> 11) * 0x1p-53;
  return draws;
}

Rows without_repeats(const Rows& rows, int64_t columns) {
  std::set<Rows> seen;
  Rows distinct;
  for (auto row = rows.begin(); row != rows.end(); row += columns) {
    if (seen.emplace(row, row + columns).second)
      distinct.insert(distinct.end(), row, row + columns);
  }
  return distinct;
}

}  // namespace

Rows seed_centres(const Dataset& data, const std::optional<Kernels>& kernels, int64_t k,
                  Seeding seeding, std::mt19937_64& engine,
                  const std::function<void(int64_t)>& report) {
  const int64_t d = data.columns;
  // As many candidates for each centre as scikit-learn tries, so that results compare.
  const auto trials = 2 + static_cast<int64_t>(std::log(static_cast<double>(k)));
  Closest closest(data);
  if (kernels && seeding == Seeding::kmeans_plus_plus) closest.use(*kernels, k);
  Rows centres;
  for (int64_t count = 0; count < k;) {
    Rows next;
    if (seeding == Seeding::random || count == 0) {
      const int64_t wanted = seeding == Seeding::random ? k - count : 1;
      next = without_repeats(closest.pick(draw(engine, wanted), Chance::off_centre), d);
      if (!next.empty() && count + std::ssize(next) / d < k) closest.add(next);
    } else {
      next = closest.pick(draw(engine, trials), Chance::distance);
      if (!next.empty()) next = closest.add_best(next);
    }
    if (next.empty()) break;
    centres.insert(centres.end(), next.begin(), next.end());
    count = std::ssize(centres) / d;
    report(count);
  }
  // Every point is on a centre, so the others repeat the first.
  for (int64_t at = std::ssize(centres); at < k * d; ++at) centres.push_back(centres[at % d]);
  return centres;
}

}  // namespace omniarray::cluster
