// An array's properties, copies and writes.
#include "fusion/evaluate.hpp"
#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

const View& Array::view() const {
  if (!view_) throw ValueError("this Array holds nothing: it was moved from, or never assigned");
  return view_->selection ? look_at(*view_->selection) : *view_;
}

DType Array::dtype() const { return view().dtype; }

Device Array::device() const { return Device(view().device); }

Shape Array::shape() const { return {view().layout.shape.begin(), view().layout.shape.end()}; }

std::int64_t Array::shape(int axis) const {
  return view().layout.shape[checked_axis("shape", axis, ndim())];
}

int Array::ndim() const { return view().layout.rank(); }

std::int64_t Array::size() const { return view().layout.size(); }

Array Array::copy() const {
  const View& self = view();
  // Two storages can share a value: the first to be written takes a copy then.
  return self.storage->is_covered_by(self.layout)
             ? make_array(self.source())
             : make_array(record_copy(self.source(), self.dtype));
}

void Array::assign(const Operand& source) const& {
  const View& self = view();
  check_writable("assign", self);
  Source values = source.array() != nullptr ? source.array()->view().source()
                                            : converted("assign", self.device, source, self.dtype);
  check_same_device("assign", self.device, values.value->device);
  while (values.layout.rank() > ndim() && values.layout.shape.front() == 1)
    values.layout.erase_axis(0);
  check_broadcast("assign", values.layout.shape, self.layout.shape);
  values.layout = values.layout.broadcast(self.layout.shape);
  self.storage->write(self.layout, record_copy(values, self.dtype));
}

// NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)
void Array::operator=(const Array& source) && { std::move(*this).assign(source); }
void Array::operator=(Scalar source) && { std::move(*this).assign(source); }
// NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

void eval(std::span<const Array> arrays) {
  boost::container::small_vector<ValuePtr, 8> values;
  for (const Array& array : arrays) values.push_back(array.view().storage->value());
  evaluate({values.data(), values.size()});
}

}  // namespace omniarray
