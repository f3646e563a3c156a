#include "fusion/draft.hpp"

#include <algorithm>

namespace omniarray::detail {
namespace {

std::int64_t saturated_product(std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? INT64_MAX : result;
}

}  // namespace

int Draft::add_loop(int parent, const Dims& shape, const Dims& listed, Position& position) {
  Loop loop{parent, rank_of(extents), 0, 0, 1};
  if (parent != OA_NONE) {
    loop.depth = loops[parent].depth + 1;
    loop.iterations = loops[parent].iterations;
  }
  for (const std::int64_t dim : listed) {
    if (shape[dim] == 1) continue;
    extents.push_back(shape[dim]);
    loop.iterations = saturated_product(loop.iterations, shape[dim]);
  }
  if (rank_of(extents) == loop.first_axis) extents.push_back(1);
  loop.axis_count = rank_of(extents) - loop.first_axis;
  loops.push_back(loop);
  const int number = static_cast<int>(loops.size()) - 1;
  enter_loop(number, shape, listed, position);
  return number;
}

bool Draft::enter_loop(int loop, const Dims& shape, const Dims& listed, Position& position) const {
  int axis = loops[loop].first_axis;
  const int end = axis + loops[loop].axis_count;
  for (const std::int64_t dim : listed) {
    if (shape[dim] == 1) continue;
    if (axis == end || extents[axis] != shape[dim]) return false;
    position[dim] = Address::along(axis++);
  }
  return axis == end || extents[axis] == 1;
}

int Draft::loop_of(const Address& address) const {
  // A loop is numbered after its parent, so the last axis belongs to the innermost loop.
  int loop = static_cast<int>(loops.size()) - 1;
  while (loop > 0 && loops[loop].first_axis >= rank_of(address.strides)) --loop;
  return loop;
}

std::int64_t Draft::count(const Address& address) const {
  std::int64_t positions = 1;
  for (int axis = 0; axis < rank_of(address.strides); ++axis) {
    if (address.strides[axis] != 0) positions = saturated_product(positions, extents[axis]);
  }
  return positions;
}

int Draft::add_slot(Binding binding, DType dtype) {
  const int slot = intern(bindings, binding);
  slots.resize(bindings.size());
  slots[slot] = {static_cast<std::uint8_t>(dtype), binding.role != Binding::Role::input};
  return slot;
}

int Draft::add_access(int slot, const Address& address) {
  return intern(accesses, {slot, address});
}

int Draft::add(int opcode, DType dtype, std::array<int, 3> operands, int loop, int index,
               int combiner) {
  for (const int operand : operands) {
    if (operand == OA_NONE) continue;
    const Step& step = steps[operand];
    const int ready = step.instruction.opcode == OA_OP_REDUCE ? loops[step.loop].parent : step.loop;
    if (loops[ready].depth > loops[loop].depth) loop = ready;
  }
  const auto [entry, is_new] = known_.try_emplace({opcode, static_cast<int>(dtype), operands[0],
                                                   operands[1], operands[2], loop, index, combiner},
                                                  static_cast<int>(steps.size()));
  if (is_new) {
    steps.push_back({{static_cast<std::uint16_t>(opcode),
                      static_cast<std::uint8_t>(dtype),
                      static_cast<std::uint8_t>(combiner),
                      index,
                      {operands[0], operands[1], operands[2]}},
                     loop,
                     opcode == OA_OP_STORE || opcode == OA_OP_KEYED});
  }
  return entry->second;
}

int Draft::add_call(UserCode::Call call, DType dtype, int loop) {
  user.calls.push_back(std::move(call));
  return add(OA_OP_CALL, dtype, {OA_NONE, OA_NONE, OA_NONE}, loop,
             static_cast<int>(user.calls.size()) - 1);
}

std::span<const std::int32_t> Draft::operands_of(const Step& step) const {
  if (step.instruction.opcode == OA_OP_CALL) return user.calls[step.instruction.index].values;
  return step.instruction.operands;
}

}  // namespace omniarray::detail
