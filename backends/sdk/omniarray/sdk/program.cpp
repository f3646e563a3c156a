#include <algorithm>
#include <omniarray/sdk/program.hpp>

namespace omniarray::sdk {
namespace {

bool has_access(int opcode) {
  return opcode == OA_OP_INDEX || opcode == OA_OP_LOAD || opcode == OA_OP_STORE;
}

}  // namespace

UserCode::UserCode(const oa_user_code& source)
    : text(source.text),
      neutral(source.neutral != nullptr ? source.neutral : ""),
      combine(source.combine != nullptr ? source.combine : "") {
  for (const oa_user_type& type : std::span(source.types, source.type_count)) {
    types.push_back({type.name, static_cast<int>(type.bytes)});
  }
  for (const oa_call& call : std::span(source.calls, source.call_count)) {
    calls.push_back({call.function,
                     {call.values, call.values + call.value_count},
                     {call.pointers, call.pointers + call.pointer_count}});
  }
}

Program::Program(const oa_program& source)
    : name(source.name),
      kind(static_cast<oa_program_kind>(source.kind)),
      main_loop(source.main_loop),
      scalar_count(static_cast<int>(source.scalar_count)),
      instructions(source.instructions, source.instructions + source.instruction_count),
      loops(source.loops, source.loops + source.loop_count),
      slots(source.slots, source.slots + source.slot_count),
      access_slots(source.access_slots, source.access_slots + source.access_count),
      extents(source.extents, source.extents + source.axis_count),
      strides(source.strides, source.strides + access_slots.size() * extents.size()),
      user(source.user != nullptr ? UserCode(*source.user) : UserCode()),
      loop_of(instructions.size()),
      varies(instructions.size()),
      use_count(instructions.size()),
      loop_begin(loops.size(), -1),
      loop_end(loops.size(), size()) {
  int loop = 0;
  for (int value = 0; value < size(); ++value) {
    const oa_instruction& instruction = instructions[value];
    if (instruction.opcode == OA_OP_END) {
      loop_end[loop] = value;
      loop = loops[loop].parent;
    }
    loop_of[value] = loop;
    if (instruction.opcode == OA_OP_LOOP) {
      loop = instruction.index;
      loop_begin[loop] = value;
    }
    for (const int operand : operands(value)) {
      if (operand == OA_NONE) continue;
      varies[value] |= varies[operand];
      ++use_count[operand];
    }
    for (int axis = 0; has_access(instruction.opcode) && axis < axis_count(); ++axis) {
      if (stride(instruction.index, axis) != 0) varies[value] |= axis_bit(axis);
    }
    if (instruction.opcode == OA_OP_REDUCE) varies[value] &= ~axes_of(loop);
    if (instruction.opcode == OA_OP_SCAN) varies[value] |= axes_of(loop);
    if (has_effects(value)) varies[value] |= axes_of(0) | axes_of(loop);
  }
}

std::int64_t Program::trips(const oa_launch& launch, int loop) const {
  std::int64_t count = 1;
  for (int n = 0; n < loops[loop].axis_count; ++n) {
    count *= launch.extents[loops[loop].first_axis + n];
  }
  return count;
}

AxisSet Program::axes_of(int loop) const {
  return (~AxisSet{0} >> (OA_MAX_AXES - loops[loop].axis_count)) << loops[loop].first_axis;
}

int Program::operand_dtype(int value) const {
  const oa_instruction& instruction = instructions[value];
  return instructions[instruction.operands[instruction.opcode == OA_OP_WHERE ? 1 : 0]].dtype;
}

std::span<const std::int32_t> Program::operands(int value) const {
  const oa_instruction& instruction = instructions[value];
  if (instruction.opcode == OA_OP_CALL) return user.calls[instruction.index].values;
  return instruction.operands;
}

int Program::bytes_of(int dtype) const {
  return abi::is_user_type(dtype) ? user.types[dtype - OA_FIRST_USER_TYPE].bytes
                                  : abi::types[dtype].bytes;
}

bool Program::has_effects(int value) const {
  const oa_instruction& instruction = instructions[value];
  return instruction.opcode == OA_OP_CALL &&
         std::ranges::any_of(user.calls[instruction.index].pointers,
                             [&](int access) { return slots[access_slots[access]].written != 0; });
}

int Program::offset_of(int value) const {
  const oa_instruction& instruction = instructions[value];
  if (instruction.opcode == OA_OP_LOAD) return instruction.operands[0];
  return instruction.opcode == OA_OP_STORE ? instruction.operands[1] : OA_NONE;
}

std::vector<int> Program::find(int opcode, int loop) const {
  std::vector<int> found;
  for (int value = 0; value < size(); ++value) {
    if (instructions[value].opcode == opcode && loop_of[value] == loop) found.push_back(value);
  }
  return found;
}

}  // namespace omniarray::sdk
