// What views share, and what writes change.
#pragma once

#include "fusion/graph.hpp"

namespace omniarray::detail {

class Storage {
 public:
  explicit Storage(ValuePtr value) { rebind(std::move(value)); }
  ~Storage() { --value_->storages; }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  [[nodiscard]] const ValuePtr& value() const { return value_; }

  [[nodiscard]] bool is_shared() const { return value_->sharers > 0; }

  /// Whether `layout` names every element, in order.
  [[nodiscard]] bool is_covered_by(const Layout& layout) const {
    return layout.offset == 0 && layout.size() == value_->size && layout.is_contiguous();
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

 private:
  ValuePtr value_;
};

}  // namespace omniarray::detail
