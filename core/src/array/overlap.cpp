#include "array/overlap.hpp"

#include <algorithm>
#include <numeric>

namespace omniarray::detail {
namespace {

constexpr int max_tries = 10000;

/// Decides whether a distance is a sum of strides, each taken no more often than its axis allows.
class Walk {
 public:
  void add(const Layout& layout) {
    for (int axis = 0; axis < layout.rank(); ++axis) {
      const std::int64_t stride = std::abs(layout.strides[axis]);
      if (stride == 0 || layout.shape[axis] == 1) continue;
      auto term = std::ranges::lower_bound(terms_, stride, std::greater{}, &Term::stride);
      if (term == terms_.end() || term->stride != stride) term = terms_.insert(term, {stride, 0});
      term->steps += layout.shape[axis] - 1;
    }
  }

  /// With the terms from `first` on.
  bool reaches(std::int64_t distance, std::size_t first = 0) {
    if (distance == 0 || ++tries_ > max_tries) return true;
    if (first == terms_.size()) return false;
    const auto [stride, steps] = terms_[first];
    std::int64_t divisor = stride;
    std::int64_t rest = 0;
    for (std::size_t n = first + 1; n < terms_.size(); ++n) {
      divisor = std::gcd(divisor, terms_[n].stride);
      rest += terms_[n].stride * terms_[n].steps;
    }
    if (distance % divisor != 0) return false;
    for (std::int64_t taken = std::min(steps, distance / stride);
         taken >= 0 && distance - taken * stride <= rest; --taken) {
      if (reaches(distance - taken * stride, first + 1)) return true;
    }
    return false;
  }

 private:
  struct Term {
    std::int64_t stride;
    std::int64_t steps;
  };

  boost::container::small_vector<Term, 8> terms_;  // longest first
  int tries_ = 0;
};

}  // namespace

bool share_elements(const Layout& a, const Layout& b) {
  const auto [a_low, a_high] = a.bounds();
  const auto [b_low, b_high] = b.bounds();
  if (a_low > b_high || b_low > a_high) return false;
  // They meet if steps up from the lowest element of one, and down from the highest of the other,
  // do.
  Walk walk;
  walk.add(a);
  walk.add(b);
  return walk.reaches(b_high - a_low);
}

bool conflicts(const Layout& read, const Layout& written) {
  // Broadcasting zeroes the strides of extent 1.
  return read != written.broadcast(written.shape) && share_elements(read, written);
}

}  // namespace omniarray::detail
