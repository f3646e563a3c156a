#include "tally.hpp"

#include <cmath>

namespace omniarray::cluster {
namespace {

using std::int64_t;

bool splits(const Dataset& data) { return data.real == data.wide || data.kept().weights; }

/// For terms whose magnitudes add up to at most `bound`, twice over as points come and go.
double shift_for(double bound) { return bound > 0 ? std::ldexp(1.5, std::ilogb(bound) + 3) : 0; }

}  // namespace

std::vector<double> merged(const Dataset& data, int64_t k, Totals totals) {
  const auto count = static_cast<std::size_t>(k * (data.columns + 1));
  for (std::size_t at = count; at < totals.size(); ++at) totals[at - count] += totals[at];
  totals.resize(count);
  return totals;
}

Tally::Tally(const Dataset& data, int64_t k) : data_(data), k_(k) {
  if (!splits(data)) return;
  std::vector<double> shifts(data.columns);
  for (int64_t j = 0; j < data.columns; ++j) {
    const double reach =
        std::max(data.highest[j] - data.origin[j], data.origin[j] - data.lowest[j]);
    shifts[j] = shift_for(reach * data.total_weight);
  }
  column_shifts_ = reals_on(data.device, shifts, data.wide);
  weight_shift_ = shift_for(data.total_weight);
}

void Tally::add(const Block& block, const Array& labels) {
  // Each use records its terms afresh, since the kernel would store any that two sums shared.
  const auto terms = [&] {
    const Array offsets = data_.offsets(block.points);
    return block.weights ? offsets * expand_dims(*block.weights, 1) : offsets;
  };
  const auto coarse_terms = [&] { return terms() + *column_shifts_ - *column_shifts_; };
  const auto coarse_weights = [&] { return *block.weights + weight_shift_ - weight_shift_; };
  const auto keyed = [&](const Array& values) {
    Shape shape = values.shape();
    shape[0] = k_;
    return scatter_add(zeros(shape, data_.wide, data_.device), labels, values);
  };

  std::vector<Array> parts{keyed(column_shifts_ ? coarse_terms() : terms()),
                           block.weights
                               ? keyed(coarse_weights())
                               : scatter_add(zeros({k_}, int64, data_.device), labels, 1)};
  if (column_shifts_) parts.push_back(keyed(terms() - coarse_terms()));
  if (column_shifts_ && block.weights) parts.push_back(keyed(*block.weights - coarse_weights()));
  eval(parts);
  for (std::size_t n = 0; n < parts_.size(); ++n) parts[n] = parts[n] + parts_[n];
  eval(parts);
  parts_ = std::move(parts);
}

Totals Tally::take_totals() {
  Totals totals(k_ * (data_.columns + 1) * (column_shifts_ ? 2 : 1));
  auto next = totals.begin();
  for (const Array& part : parts_) next = std::ranges::copy(part.to_vector<double>(), next).out;
  parts_.clear();
  return totals;
}

}  // namespace omniarray::cluster
