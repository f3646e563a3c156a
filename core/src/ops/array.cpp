// An array's properties, copies and writes.
#include "fusion/evaluate.hpp"
#include "ops/complex/functions.hpp"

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
  const bool is_whole = self.storage->is_covered_by(as_stored(*this).view().layout);
  if (is_complex(self.dtype)) {
    return is_whole ? from_pairs(as_pairs(*this).copy()) : from_parts(parts_of(*this));
  }
  // Two storages can share a value: the first to be written takes a copy then.
  return is_whole ? make_array(self.source()) : make_array(record_copy(self.source(), self.dtype));
}

void Array::assign(const Operand& source) const& {
  const View& self = view();
  check_writable("assign", self);
  common_device("assign", {*this, source});
  check_cast("assign", own_type(source), self.dtype);
  const auto spread = [&](Layout layout) {
    while (layout.rank() > ndim() && layout.shape.front() == 1) layout.erase_axis(0);
    check_broadcast("assign", layout.shape, self.layout.shape);
    return layout.broadcast(self.layout.shape);
  };
  if (is_complex(self.dtype)) {
    const auto [re, im] = converted_parts("assign", self.device, source, self.dtype);
    ValuePtr pairs = from_parts({make_view(re.view(), spread(re.view().layout)),
                                 make_view(im.view(), spread(im.view().layout))})
                         .view()
                         .storage->value();
    return self.storage->write(as_pairs(*this).view().layout, std::move(pairs));
  }
  const bool is_plain = source.array() != nullptr && !is_complex(own_type(source));
  Source values = is_plain ? source.array()->view().source()
                           : converted("assign", self.device, source, self.dtype);
  values.layout = spread(std::move(values.layout));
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
