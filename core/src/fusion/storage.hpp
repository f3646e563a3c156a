// What views share, and what writes change.
#pragma once

#include <array>
#include <mutex>

#include "fusion/graph.hpp"

namespace omniarray::detail {

class Storage {
 public:
  explicit Storage(ValuePtr value) { rebind(std::move(value)); }
  ~Storage() { --value()->storages; }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  [[nodiscard]] const ValuePtr& value() const { return cells_[current_]; }

  [[nodiscard]] bool is_shared() const { return value()->sharers > 0; }

  /// Whether `layout` names every element, in order.
  [[nodiscard]] bool is_covered_by(const Layout& layout) const {
    return layout.offset == 0 && layout.size() == value()->size && layout.is_contiguous();
  }

  /// Writes `update` to the elements that `layout` names. Whatever was computed from the old
  /// contents keeps its values. `update` is an elementwise result of that shape that nothing else
  /// holds.
  void write(const Layout& layout, ValuePtr update);

  /// Runs a `scatter` node whose offsets count from the elements that `layout` names. It protects
  /// earlier results as `write` does, and its sources may overlap the target.
  void scatter(const Layout& layout, Node store);

  /// Replaces all the contents by those of a value of equal size. Unless that is shared with the
  /// outside, it copies and runs nothing.
  void rebind(ValuePtr value);

  /// Makes sure that the contents are filled, and that nothing but `update` reads them.
  void make_private(const Value* update = nullptr);

  /// Counts one more sharer of the contents, and returns them. Other threads may read meanwhile.
  ValuePtr share();

 private:
  /// Tries to leave no reader but `update` with the contents, where that is cheaper than a copy.
  bool settle_readers(const Value* update);
  [[nodiscard]] ValuePtr filled_copy() const;

  /// When `share` must move the contents, a reader may still be looking at the other cell. The next
  /// write clears that.
  std::array<ValuePtr, 2> cells_;
  std::atomic<int> current_ = 0;
  std::mutex sharing_;
};

}  // namespace omniarray::detail
