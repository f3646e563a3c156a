// The unique functions and isin, composed from sorts, scans and gathers.
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/reductions.hpp>
#include <omniarray/sorting.hpp>

#include "ops/compaction.hpp"
#include "ops/operands.hpp"
#include "ops/scatter.hpp"
#include "ops/unshared.hpp"

namespace omniarray {

using namespace detail;

namespace {

/// Up to this many elements on either side, or pairs in all, isin compares every pair.
constexpr std::int64_t few_elements = 16;
constexpr std::int64_t few_pairs = 1 << 16;
/// Its table of integers has at most this many bytes for each element of its operands.
constexpr std::uint64_t table_bytes_per_element = 8;

Array flattened(const Array& x) { return reshape(detail::unshared(x), {x.size()}); }

Array ascending_order(const Array& flat) {
  if (!is_complex(flat.dtype())) return argsort(flat);
  const Array minor = argsort(imag(flat));
  return known_indices(take(minor, argsort(take(real(flat), minor))), flat.size());
}

Array ascending(const Array& flat) {
  return is_complex(flat.dtype()) ? take(flat, ascending_order(flat)) : sort(flat);
}

/// For each element of a sorted vector, whether it differs from the one before.
Array run_starts(const Array& sorted) {
  const Array head = ones({std::min<std::int64_t>(sorted.size(), 1)}, bool_, sorted.device());
  return concat({head, sorted[slice(1, none)] != sorted[slice(none, -1)]});
}

/// The runs of equal elements in a sorted vector.
struct Runs {
  explicit Runs(const Array& sorted)
      : is_start(run_starts(sorted)), starts(nonzero(is_start)[0]), values(take(sorted, starts)) {}

  [[nodiscard]] Array lengths() const {
    const Array bounds = concat({starts, full({1}, is_start.size(), int64, starts.device())});
    return bounds[slice(1, none)] - bounds[slice(none, -1)];
  }

  /// For each element, the number of its run. `order` says where the elements were before sorting.
  [[nodiscard]] Array numbers(const Array& order, const Shape& shape) const {
    const Array unsorted = allocate_array(order.view().device, int64, order.view().layout.shape);
    put_distinct(unsorted, order, cumulative_sum(is_start) - 1);
    return reshape(known_indices(unsorted, starts.size()), shape);
  }

  Array is_start;
  Array starts;
  Array values;
};

/// For integers of a common integer type. Nothing, if the candidates are too far apart.
std::optional<Array> look_up(const Array& x, const Array& candidates) {
  // Differences wrap, so that what lies below the least candidate ends up beyond the greatest.
  const auto ends =
      astype(stack({min(candidates), max(candidates)}), uint64).to_vector<std::uint64_t>();
  const std::uint64_t span = ends[1] - ends[0];
  if (span >= table_bytes_per_element * (x.size() + candidates.size())) return std::nullopt;
  const auto entries = static_cast<std::int64_t>(span + 2);
  const auto entry_of = [&](const Array& integers) {
    return known_indices(astype(minimum(astype(integers, uint64) - ends[0], span + 1), int64),
                         entries);
  };
  Array table = zeros({entries}, bool_, x.device());
  if (candidates.size() < entries) {
    table[entry_of(candidates)] = true;
  } else {
    // Threads that stored to a crowded table would fight over its cache lines. Sums use private
    // ones.
    table = scatter_add(zeros({entries}, int64, x.device()), entry_of(candidates), 1) != 0;
  }
  return take(table, entry_of(x));
}

/// Unlike searchsorted, it need not place a NaN, so each step takes fewer operations.
Array search(const Array& x, const Array& sorted) {
  eval(sorted);  // a device sorts while the steps are recorded
  Array last = zeros(x.shape(), int64, x.device());
  for (std::int64_t length = sorted.size(); length > 1; length -= length / 2) {
    const Array middle = known_indices(last + length / 2, sorted.size());
    last = known_indices(where(take(sorted, middle, 0) <= x, middle, last), sorted.size());
  }
  return take(sorted, last, 0) == x;
}

/// Both are vectors.
Array is_among(const Array& x, const Array& candidates) {
  const std::int64_t shorter = std::min(x.size(), candidates.size());
  if (shorter <= few_elements || std::max(x.size(), candidates.size()) <= few_pairs / shorter) {
    return any(expand_dims(x, 1) == candidates, 1);
  }
  if (is_complex(x.dtype()) || is_complex(candidates.dtype())) {
    const Array numbers = unique_inverse(concat({x, candidates})).inverse_indices;
    return is_among(numbers[slice(0, x.size())], numbers[slice(x.size(), none)]);
  }
  if (!is_floating(result_type(x.dtype(), candidates.dtype()))) {
    if (std::optional<Array> found = look_up(x, candidates)) return *found;
  }
  return search(x, sort(candidates));
}

}  // namespace

Array unique_values(const Array& x) {
  const Array sorted = ascending(flattened(x));
  return compacted(sorted, run_starts(sorted));
}

UniqueCounts unique_counts(const Array& x) {
  const Runs runs(ascending(flattened(x)));
  return {runs.values, runs.lengths()};
}

UniqueInverse unique_inverse(const Array& x) {
  const Array flat = flattened(x);
  const Array order = ascending_order(flat);
  const Runs runs(take(flat, order));
  return {runs.values, runs.numbers(order, x.shape())};
}

UniqueAll unique_all(const Array& x) {
  const Array flat = flattened(x);
  const Array order = ascending_order(flat);
  const Runs runs(take(flat, order));
  return {runs.values, known_indices(take(order, runs.starts), x.size()),
          runs.numbers(order, x.shape()), runs.lengths()};
}

Array isin(const Operand& x, const Operand& candidates, IsinOptions options) {
  common_device(__func__, {x, candidates});
  Array found;
  if (candidates.array() == nullptr) {
    found = equal(x, candidates);
  } else if (x.array() == nullptr) {
    found = any(equal(x, candidates));
  } else {
    found = reshape(is_among(flattened(*x.array()), flattened(*candidates.array())),
                    x.array()->shape());
  }
  return options.invert ? !found : found;
}

}  // namespace omniarray
