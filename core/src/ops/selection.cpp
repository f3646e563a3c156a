#include <omniarray/elementwise.hpp>
#include <utility>

#include "ops/view.hpp"

namespace omniarray {

class detail::Selection {
 public:
  Array result;
};

const detail::View& detail::look_at(Selection& selection) { return selection.result.view(); }

void Array::assign(const Operand& source) && { std::as_const(*this).assign(source); }

void operator+=(Array&& target, const Operand& b) { target += b; }
void operator-=(Array&& target, const Operand& b) { target -= b; }
void operator*=(Array&& target, const Operand& b) { target *= b; }
void operator/=(Array&& target, const Operand& b) { target /= b; }
void operator%=(Array&& target, const Operand& b) { target %= b; }
void operator&=(Array&& target, const Operand& b) { target &= b; }
void operator|=(Array&& target, const Operand& b) { target |= b; }
void operator^=(Array&& target, const Operand& b) { target ^= b; }
void operator<<=(Array&& target, const Operand& b) { target <<= b; }
void operator>>=(Array&& target, const Operand& b) { target >>= b; }

}  // namespace omniarray
