// Random index expressions, read and written, against NumPy's rules in plain loops.
#include <numeric>
#include <random>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

/// An entry of an expression. An array is kept as its model.
struct Entry {
  Index index;
  std::optional<Model> array = {};
};

template <class T>
bool is(const Entry& entry) {
  return std::holds_alternative<T>(entry.index.entry);
}

/// The row-major position of each element of an array of this shape.
Model numbered(const Shape& shape) {
  std::vector<Real> numbers(element_count(shape));
  std::iota(numbers.begin(), numbers.end(), 0);
  return {int64, shape, numbers};
}

/// What the rules make of an expression: a view, and an integer array for some of its axes.
struct Reading {
  std::vector<Index> basic;
  std::vector<std::optional<Model>> arrays;  // for each axis of the view

  void add(const Index& index, std::optional<Model> array = {}) {
    basic.push_back(index);
    arrays.push_back(std::move(array));
  }

  void add_mask(const Model& mask) {
    std::int64_t stride = mask.size();
    for (const std::int64_t extent : mask.ndim() == 0 ? Shape{1} : mask.shape()) {
      stride /= std::max<std::int64_t>(extent, 1);
      std::vector<Real> positions;
      for (std::int64_t i = 0; i < mask.size(); ++i) {
        const std::int64_t position = i / stride % extent;
        if (mask[i] != 0) positions.push_back(position);
      }
      add(mask.ndim() == 0 ? Index(newaxis) : slice(), Model(int64, positions));
    }
  }
};

Reading read_entries(const std::vector<Entry>& entries, int ndim) {
  int spare = ndim;
  for (const Entry& entry : entries) {
    if (entry.array && entry.array->dtype() == bool_) {
      spare -= entry.array->ndim();
    } else if (!is<NewAxis>(entry) && !is<Ellipsis>(entry)) {
      --spare;
    }
  }
  Reading reading;
  for (const Entry& entry : entries) {
    if (entry.array && entry.array->dtype() == bool_) {
      reading.add_mask(*entry.array);
    } else if (entry.array) {
      reading.add(slice(), entry.array);
    } else if (is<std::int64_t>(entry)) {
      reading.add(slice(), Model::filled(int64, {}, std::get<std::int64_t>(entry.index.entry)));
    } else if (is<Ellipsis>(entry)) {
      for (; spare > 0; --spare) reading.add(slice());
    } else {
      reading.add(entry.index);
    }
  }
  for (; spare > 0; --spare) reading.add(slice());
  return reading;
}

/// The row-major positions, in an array of this shape, of the elements that an expression names.
Model named_positions(const Shape& shape, const std::vector<Entry>& entries) {
  const Reading reading = read_entries(entries, static_cast<int>(shape.size()));
  const Model view = numbered(shape).at(reading.basic);
  int runs = 0;
  bool was_array = false;
  for (const Entry& entry : entries) {
    const bool is_array = entry.array || is<std::int64_t>(entry);
    runs += is_array && !std::exchange(was_array, true) ? 1 : 0;
    was_array = is_array;
  }
  Shape common;
  Shape before;
  Shape after;
  bool is_past = runs > 1;
  for (int axis = 0; axis < view.ndim(); ++axis) {
    if (const std::optional<Model>& array = reading.arrays[axis]) {
      common = broadcast_shapes(common, array->shape());
      is_past = true;
    } else {
      (is_past ? after : before).push_back(view.shape()[axis]);
    }
  }
  Shape result = before;
  result.insert(result.end(), common.begin(), common.end());
  result.insert(result.end(), after.begin(), after.end());

  std::vector<Real> positions(element_count(result));
  const std::int64_t inner = element_count(after);
  const std::int64_t items = element_count(common);
  for (std::int64_t i = 0; i < std::ssize(positions); ++i) {
    std::int64_t plain = i / inner / items * inner + i % inner;
    std::int64_t cell = 0;
    std::int64_t stride = 1;
    for (int axis = view.ndim() - 1; axis >= 0; --axis) {
      const std::int64_t extent = view.shape()[axis];
      if (const std::optional<Model>& array = reading.arrays[axis]) {
        const auto index =
            static_cast<std::int64_t>(array->broadcast_to(common)[i / inner % items]);
        cell += (index + extent) % extent * stride;
      } else {
        cell += plain % extent * stride;
        plain /= extent;
      }
      stride *= extent;
    }
    positions[i] = view[cell];
  }
  return {int64, result, positions};
}

/// Draws valid expressions that hold an array.
class Author {
 public:
  explicit Author(std::uint64_t seed) : random_(seed) {}

  int below(std::int64_t bound) { return static_cast<int>(random_() % bound); }

  Shape shape() {
    Shape extents(1 + below(4));
    for (std::int64_t& extent : extents) extent = 1 + below(5);
    return extents;
  }

  /// One that broadcasts to `full`.
  Shape part_of(const Shape& full) {
    Shape part(full.begin() + (below(2) == 0 ? 0 : below(std::ssize(full) + 1)), full.end());
    for (std::int64_t& extent : part) extent = below(4) == 0 ? 1 : extent;
    return part;
  }

  std::vector<Entry> expression(const Shape& extents) {
    std::vector<Entry> entries;
    while (std::ranges::none_of(entries, is<Array>)) entries = attempt(extents);
    return entries;
  }

 private:
  std::vector<Entry> attempt(const Shape& extents) {
    std::vector<Entry> entries;
    const Shape common{1 + below(3), below(5)};
    const int ndim = static_cast<int>(extents.size());
    bool has_ellipsis = false;
    for (int axis = 0; axis < ndim && (has_ellipsis || below(8) != 0);) {
      const int extent = static_cast<int>(extents[axis]);
      const int kind = below(9);
      if (kind == 0) {
        entries.push_back({newaxis});
      } else if (kind == 1 && !std::exchange(has_ellipsis, true)) {
        entries.push_back({ellipsis});
        axis += below(ndim - axis + 1);
      } else if (kind == 2 || kind == 3) {
        const int end = axis + below(std::min(ndim - axis, 2) + 1);
        add_mask(entries, Shape(extents.begin() + axis, extents.begin() + end), common.back());
        axis = end;
      } else {
        entries.push_back(entry_for(extent, kind, common));
        ++axis;
      }
    }
    return entries;
  }

  Entry entry_for(int extent, int kind, const Shape& common) {
    if (kind == 4) return {below(2L * extent) - extent};
    if (kind == 5) return {slice(below(2), none)};
    if (kind == 6) return {slice(none, none, -1 - below(2))};
    return array(Model::sample(below(2) == 0 ? int64 : int32, part_of(common), random_(), -extent,
                               extent - 1));
  }

  /// It chooses `count` elements if it has as many, and otherwise one: either broadcasts.
  void add_mask(std::vector<Entry>& entries, const Shape& extents, std::int64_t count) {
    std::vector<Real> flags(element_count(extents));
    std::fill_n(flags.begin(), count <= std::ssize(flags) ? count : 1, 1);
    for (Real& flag : flags) std::swap(flag, flags[below(std::ssize(flags))]);
    entries.push_back(array(Model(bool_, extents, flags)));
  }

  static Entry array(const Model& model) { return {model.upload(), model}; }

  std::mt19937_64 random_;
};

std::vector<Index> indices_of(const std::vector<Entry>& entries) {
  std::vector<Index> indices;
  indices.reserve(entries.size());
  for (const Entry& entry : entries) indices.push_back(entry.index);
  return indices;
}

OA_BACKEND_SUITE(IndexExpressions);

TEST_P(IndexExpressions, ReadAndWriteAsInNumPy) {
  const int count = GetParam() == "serial" ? 3000 : exhaustive() ? 60 : 3;
  for (int seed = 0; seed < count && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Author author(seed);
    const Shape shape = author.shape();
    const Twin x = lay_out(Model::sample(int32, shape, seed, -99, 99),
                           all_layouts[author.below(std::ssize(all_layouts) - 1)]);
    const std::vector<Entry> entries = author.expression(shape);
    const std::vector<Index> indices = indices_of(entries);
    const Model positions = named_positions(shape, entries);

    std::vector<Real> chosen = positions.values();
    for (Real& value : chosen) value = x.model[static_cast<std::int64_t>(value)];
    const Array before = x.array.at(indices);

    const Model operand = Model::sample(int32, author.part_of(positions.shape()), seed + 1);
    const Model spread = operand.broadcast_to(positions.shape());
    const bool adds = seed % 2 == 0;
    std::vector<Real> expected = x.model.values();
    for (std::int64_t i = 0; i < positions.size(); ++i)
      expected[static_cast<std::size_t>(positions[i])] = spread[i] + (adds ? chosen[i] : 0);
    if (adds) {
      x.array.at(indices) += operand.upload();
    } else {
      x.array.at(indices) = operand.upload();
    }
    EXPECT_TRUE(matches(x.array, Model(int32, shape, expected)));
    EXPECT_TRUE(matches(before, Model(int32, positions.shape(), chosen)));
  }
}

}  // namespace
}  // namespace omniarray::test
