// The views of random programs.
#include <numeric>

#include "conformance/programs/terms.hpp"

namespace omniarray::test {
namespace {

template <class List>
Term view_of(const Term& x, Model (Model::*view)(const List&) const,
             const std::type_identity_t<List>& list, Code code) {
  return {(x.model.*view)(list), std::move(code), x.writable,
          x.imaginary ? std::optional((*x.imaginary.*view)(list)) : none};
}

/// `count` positions of an axis, at most its extent.
Slice window(TermSource& draw, std::int64_t extent, std::int64_t count) {
  if (count == 0) return slice(0, 0);
  const std::int64_t step = draw.one_in(2) && 2 * count - 1 <= extent ? 2 : 1;
  const std::int64_t span = (count - 1) * step + 1;
  const std::int64_t first = draw.below(extent - span + 1);
  if (draw.one_in(4)) return slice(first + span - 1, first - 1 - extent, -step);
  return span == extent && step == 1 ? slice() : slice(first, first + span, step);
}

Term indexed(TermSource& draw, const Term& x) {
  std::vector<Index> indices;
  for (const std::int64_t extent : x.shape()) {
    const Chooser::Part part(draw);
    if (draw.one_in(10) && x.ndim() < 4 && indices.size() == 1) indices.emplace_back(newaxis);
    if (draw.one_in(6) && extent > 0) {
      indices.emplace_back(draw.below(2 * extent) - extent);
    } else {
      // Nearly whole windows overlap most, and keep large arrays large.
      const std::int64_t count = draw.one_in(100) ? 0
                                 : draw.one_in(3)
                                     ? (extent + 1) / 2
                                     : std::max<std::int64_t>(1, extent - draw.below(2));
      indices.emplace_back(window(draw, extent, std::min(count, extent)));
    }
  }
  return at(x, indices);
}

std::vector<int> axes_of(const Term& x) {
  std::vector<int> axes(x.ndim());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Term permuted(TermSource& draw, const Term& x) {
  std::vector<int> axes;
  for (const int axis : axes_of(x)) axes.insert(axes.end() - draw.below(axis + 1), axis);
  if (std::ranges::is_sorted(axes)) return x;
  return view_of(x, &Model::permute_dims, axes, OA_CODE(permute_dims(x(), axes), x, axes));
}

Term regrouped(TermSource& draw, const Term& x) {
  const std::int64_t rows = draw.one_in(2) ? 2 + draw.below(3) : draw.shape().back();
  const bool has_rows = draw.below(3) != 0 && x.size() % rows == 0;
  return reshaped(x, has_rows ? Shape{rows, x.size() / rows} : Shape{x.size()});
}

Term doubled(TermSource& draw, const Term& x) {
  Shape shape = x.shape();
  shape.insert(shape.begin(), 2);
  draw.check(shape);
  if (!draw.one_in(4)) return broadcast(x, shape);
  const Term other = draw.fresh(shape);
  Term result = broadcast(x, shape);
  result.code = OA_CODE(broadcast_arrays({x(), other()})[0], x, other);
  return result;
}

Term transposed(TermSource& draw, const Term& x) {
  std::vector<int> axes = axes_of(x);
  if (draw.one_in(2) && x.ndim() > 1) {
    std::swap(axes.back(), axes[x.ndim() - 2]);
    return view_of(x, &Model::permute_dims, axes, OA_CODE(matrix_transpose(x()), x));
  }
  std::ranges::reverse(axes);
  return view_of(x, &Model::permute_dims, axes, OA_CODE(x().T(), x));
}

Term moved(TermSource& draw, const Term& x) {
  const int from = draw.axis(x);
  const int to = draw.axis(x);
  std::vector<int> axes = axes_of(x);
  axes.erase(axes.begin() + from);
  axes.insert(axes.begin() + to, from);
  return view_of(x, &Model::permute_dims, axes, OA_CODE(moveaxis(x(), from, to), x, from, to));
}

Term flipped(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  return view_of(x, &Model::at, along(axis, slice(none, none, -1)),
                 OA_CODE(flip(x(), axis), x, axis));
}

Term with_other_rank(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const std::int64_t extent = x.shape()[axis];
  if (extent == 1)
    return view_of(x, &Model::at, along(axis, 0), OA_CODE(squeeze(x(), axis), x, axis));
  if (draw.one_in(2) && extent > 0 && extent < 100) {
    const int entry = draw.below(extent);
    return view_of(x, &Model::at, along(axis, entry),
                   OA_CODE(unstack(x(), axis)[entry], x, axis, entry));
  }
  require(x.ndim() < 4);
  return view_of(x, &Model::at, along(axis, newaxis), OA_CODE(expand_dims(x(), axis), x, axis));
}

const Family views = {indexed,  indexed, indexed,        indexed,   indexed,   indexed,
                      indexed,  indexed, indexed,        indexed,   permuted,  permuted,
                      permuted, moved,   transposed,     regrouped, regrouped, regrouped,
                      doubled,  flipped, with_other_rank};

}  // namespace

std::vector<Index> along(int axis, const Index& index) {
  std::vector<Index> indices(axis, slice());
  indices.push_back(index);
  return indices;
}

Term at(const Term& x, const std::vector<Index>& indices) {
  const auto is_whole = [](const Index& index) { return spelled(index) == "slice()"; };
  if (std::ranges::all_of(indices, is_whole)) return x;
  const std::string list = indices.size() == 1 ? spelled(indices[0]) : spelled(indices);
  return view_of(x, &Model::at, indices,
                 {spelled(x) + "[" + list + "]", [=] { return x().at(indices); }});
}

Term reshaped(const Term& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  return view_of(x, &Model::reshape, shape, OA_CODE(reshape(x(), shape), x, shape));
}

Term broadcast(const Term& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  Term result =
      view_of(x, &Model::broadcast_to, shape, OA_CODE(broadcast_to(x(), shape), x, shape));
  result.writable = false;
  return result;
}

Term TermSource::viewed(Term x) {
  const Part part(*this);
  try {
    while (x.ndim() > 0 && one_in(2)) {
      const Part step(*this);
      x = pick(views)(*this, x);
    }
  } catch (const Unfit&) {
  }
  return x;
}

Term TermSource::fitted(Term x, const Shape& shape) {
  const Part part(*this);
  if (x.size() == 0) return fresh(shape);
  if (one_in(3)) x = permuted(*this, x);
  if (x.ndim() == 0 || (!one_in(4) && x.shape() == shape)) return x;
  std::vector<Index> indices;
  int axis = static_cast<int>(shape.size()) - x.ndim();
  for (const std::int64_t extent : x.shape()) {
    if (axis < 0) {
      indices.emplace_back(below(extent));
    } else {
      const bool repeats = one_in(8) || extent < shape[axis];
      indices.emplace_back(window(*this, extent, repeats ? 1 : shape[axis]));
    }
    ++axis;
  }
  return at(x, indices);
}

}  // namespace omniarray::test
