// Keeping the elements that a mask chooses: a count, and then one scan that stores them.
#include "ops/compaction.hpp"

#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/reductions.hpp>

#include "fusion/evaluate.hpp"
#include "ops/complex.hpp"
#include "ops/operands.hpp"
#include "ops/places.hpp"

namespace omniarray {

using namespace detail;

Array detail::compacted(const Array& values, const Array& mask) {
  // The scan must find just as many as were counted, even in outside memory, where the bytes may
  // change, or be other than 0 and 1.
  const Array stored = reshape(mask.copy(), {mask.size()});
  eval(stored);
  const auto flags = [&] { return apply("nonzero", OA_OP_NOT_EQUAL, bool_, {stored, false}); };
  const auto count = count_nonzero(flags()).item<std::int64_t>();
  const auto keep = [&](const Array& reals) {
    const Array row = reshape(reals, {reals.size()});
    const ValuePtr kept = record(
        row.view().device, row.dtype(), {count},
        {.kind = NodeKind::compact, .sources = {row.view().source(), flags().view().source()}});
    evaluate({&kept, 1});  // it fuses with nothing that follows
    return make_array(kept);
  };
  return is_complex(values.dtype()) ? on_each_part(values, keep) : keep(values);
}

std::vector<Array> nonzero(const Array& x) {
  if (x.ndim() == 0) fail<ShapeError>(__func__, "the array needs an axis; use reshape");
  Array flat = compacted(positions_in(x), astype(x, bool_));

  std::vector<Array> positions(x.ndim());
  for (int axis = x.ndim() - 1; axis > 0; --axis) {
    positions[axis] = known_indices(flat % x.shape(axis), x.shape(axis));
    flat = floor_divide(flat, x.shape(axis));
  }
  positions[0] = known_indices(flat, x.shape(0));
  return positions;
}

}  // namespace omniarray
