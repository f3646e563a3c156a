// The graph of recorded work.
//
// A Value is a dense block of elements that is either filled or pending. Nodes read Values, not the
// arrays that name them, so rebinding or overwriting an array cannot change a recorded result.
#pragma once

#include <omniarray/abi/program.h>

#include <atomic>
#include <exception>
#include <memory>
#include <omniarray/dtype.hpp>
#include <optional>

#include "array/layout.hpp"
#include "array/types.hpp"
#include "fusion/faults.hpp"
#include "runtime/device_state.hpp"

namespace omniarray::detail {

struct Routine;
struct Value;
using ValuePtr = std::shared_ptr<Value>;

/// A Value, seen through a layout.
struct Source {
  ValuePtr value;
  Layout layout;

  bool operator==(const Source&) const = default;
};

/// Unless a kind says otherwise, each source has the shape of the result.
enum class NodeKind : std::uint8_t {
  constant,     ///< every element is `scalar`
  index,        ///< each element is its own row-major position
  elementwise,  ///< `code` is a row of the operation table, or OA_OP_CAST
  check_index,  ///< source 0 as an index into an axis whose extent is source 1, and also `scalar`
  gather,       ///< the element that lies source 1 elements after that of source 0
  pair,         ///< sources 0 and 1, which lack the last axis, side by side along it
  reduce,       ///< over `axes`, which have extent 1 in the result; `code` is the combiner
  scan,         ///< along the one axis in `axes`; `code` is the combiner
  keyed,        ///< rows of source 1, (items, columns), summed by the keys in source 0, (items)
  search,       ///< where source 1 goes in source 0, which has one axis; after equals if `code`
  compact,      ///< the elements of source 0 at which source 1 is true; both have one axis
  scatter,      ///< only for evaluate_into: the operands of an OA_OP_STORE whose rule is `code`
  promise,      ///< what a custom kernel will write, on another thread; see Loan
  routine,      ///< what `routine` makes of the sources, which are stored and have any shape
};

struct Node {
  NodeKind kind;
  std::uint16_t code = 0;
  std::uint32_t axes = 0;  ///< bit n: axis n
  oa_scalar scalar = 0;
  const char* operation = nullptr;  ///< the user's call, for the message of a failed check
  boost::container::small_vector<Source, 2> sources;
  std::shared_ptr<const Routine> routine;
};

/// A value of this generation is the state of a loop that reads each step's result.
constexpr int last_generation = 3;

struct Value {
  Value(DeviceState& owner, DType type, const Dims& extents)
      : device(owner), dtype(type), shape(extents), size(product(shape)) {}

  [[nodiscard]] std::uint64_t bytes() const { return size * row(dtype).bytes; }

  DeviceState& device;
  const DType dtype;
  const Dims shape;
  const std::int64_t size;
  /// How many storages hold this as their contents. At 0, the program cannot name it any more.
  std::atomic<int> storages = 0;
  /// If positive, every element is known to be a whole number in [0, index_bound).
  std::int64_t index_bound = 0;
  /// How many parties outside the library may read or write the buffer unseen. While there are any,
  /// one storage holds this value, writes go straight to it, and no node is left reading it.
  std::atomic<int> sharers = 0;
  /// Set if the buffer is not the pool's. Dropping it hands the memory back.
  std::shared_ptr<void> lender;
  /// Whether the buffer is host memory that a device with a queue uses in place.
  bool needs_waits = false;

  // The rest is guarded by Lock::graph.

  std::optional<Node> node;  ///< present while pending
  Buffer buffer;             ///< null while pending, and for no elements
  Faults faults;             ///< of a filled value
  /// Pending values that read this one, and some that no longer do.
  boost::container::small_vector<std::weak_ptr<Value>, 2> readers;
  int launches_reading = 0;
  /// While a thread launches the kernel that fills this: that process's fork_generation().
  int filled_by = 0;
  /// Whether an index check that may have failed lies behind this.
  bool may_fail = false;
  /// Whether this is a promise, or was recorded on top of one that was still pending.
  bool awaits_promise = false;
  /// Why a promise that no one is filling stays pending.
  std::exception_ptr failure;
  /// 0 until a kernel computes this without storing it, while something else may need it too. Then
  /// one more than the highest among the values behind it, up to `last_generation`.
  int generation = 0;
  /// Upper bounds on the pending nodes behind this, and on the bytes of their inputs and of those
  /// that were recorded since the graph was last measured.
  int weight = 0;
  double span = 0;
  /// The counts of all the nodes and bytes that had been recorded before the oldest of those.
  std::uint64_t nodes_before = 0;
  double bytes_before = 0;
  /// The last Trace that saw this, and its number there.
  std::uint64_t traced_in = 0;
  int traced_as = 0;
};

/// The whole of a value, in its own shape.
inline Source whole(ValuePtr value) {
  Layout layout = Layout::dense(value->shape);
  return {std::move(value), std::move(layout)};
}

/// A pending value. If the graph behind it has grown too large, some of it is evaluated.
ValuePtr record(DeviceState& device, DType dtype, const Dims& shape, Node node);
/// The same for a new value whose node was made in place.
void record(const ValuePtr& value);

/// A pending, dense copy of `source` in `dtype`.
ValuePtr record_copy(const Source& source, DType dtype);

/// Takes Lock::graph.
bool is_filled(const Value& value);
/// Takes Lock::graph.
bool may_fail(const Value& value);

/// A filled value with undefined contents.
ValuePtr allocate(DeviceState& device, DType dtype, const Dims& shape);

}  // namespace omniarray::detail
