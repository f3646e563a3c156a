// A numbered walk over pending work. Hold Lock::graph from its start until its last use.
#pragma once

#include <string_view>

#include "fusion/graph.hpp"

namespace omniarray::detail {

class Trace {
 public:
  struct Entry {
    const ValuePtr* value;
    /// The elements of the largest filled or generated value behind this one.
    std::int64_t input_size;
    /// The pending nodes that were first reached through this one, itself included.
    int nodes;
    /// The storages and nodes outside the trace that hold it. Meaningless for a root.
    long other_owners;
    /// Whether it is far larger than its inputs, as a table of pairs is.
    bool is_inflated;
    /// Whether it is a pending reduction, or has one behind it.
    bool has_reduction;
    /// Likewise for a keyed sum.
    bool has_keyed_sum;
  };

  Trace();

  /// Adds a value after all that it reads. The pointer must outlive the trace. Returns its number.
  int add(const ValuePtr& value);

  [[nodiscard]] std::span<const Entry> entries() const {
    return {entries_.data(), entries_.size()};
  }
  [[nodiscard]] Value& operator[](int number) const { return **entries_[number].value; }
  [[nodiscard]] const Entry& of(const Value& value) const { return entries_[value.traced_as]; }

 private:
  std::uint64_t id_;
  int nodes_ = 0;
  boost::container::small_vector<Entry, 32> entries_;
};

}  // namespace omniarray::detail
