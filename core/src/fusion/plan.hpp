// What to do about a request for pending values. Values are named by their numbers in its Trace, so
// a plan serves every request of the same structure.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fusion/trace.hpp"
#include "runtime/kernel.hpp"

namespace omniarray::detail {

struct Request {
  const Trace& trace;
  /// Pending values to compute in one kernel, in trace order.
  std::span<const int> roots;
  /// Where the only root goes, if not into a new buffer.
  const Layout* target;
};

/// What is bound to a buffer slot.
struct Binding {
  enum class Role : std::uint8_t { input, output, error_words };
  Role role;
  int number;  ///< of an input, in the trace; of an output, among the roots

  bool operator==(const Binding&) const = default;
};

/// Either `needs` is not empty, or `splits` is set, or there is a kernel or a routine.
struct Plan {
  /// Values to store first. The request is then planned again.
  std::vector<int> needs;
  /// The roots do not fit in one kernel, and are to be requested one by one.
  bool splits = false;
  /// The only root's routine stands in for the kernel.
  bool is_routine = false;

  std::shared_ptr<Kernel> kernel;
  std::vector<Binding> bindings;
  std::vector<int> scalars;  ///< the constant behind each launch scalar
  std::vector<int> checks;   ///< the node behind each error word
  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> offsets;
  std::vector<std::int64_t> strides;
  std::int64_t bins = 0;
};

/// The plan from the cache, or a new one. Hold Lock::graph.
std::shared_ptr<const Plan> plan_for(const Request& request);

}  // namespace omniarray::detail
