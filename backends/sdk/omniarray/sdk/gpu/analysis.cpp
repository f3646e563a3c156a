#include <omniarray/sdk/gpu/analysis.hpp>
#include <omniarray/sdk/gpu/integers.hpp>

namespace omniarray::sdk::gpu {
namespace {

// A block is two 16-byte loads of float32, and spreads the cost of a compensated addition.
constexpr int block_size = 8;
constexpr int max_outer_block = 64;
constexpr int max_blocked_statements = 64;
constexpr int max_unrolled_statements = 512;

int statements_of(const oa_instruction& instruction) {
  constexpr int subroutine = 16;
  constexpr int typical_call = 4;
  switch (instruction.opcode) {
    case OA_OP_SCALAR:
    case OA_OP_LOOP:
    case OA_OP_END:
      return 0;
    case OA_OP_CALL:
      return typical_call;
    case OA_OP_FLOOR_DIVIDE:
    case OA_OP_REMAINDER:
    case OA_OP_INTEGER_POWER:
    case OA_OP_PHILOX:
      return subroutine;
    default:
      return abi::is_operation(instruction.opcode) &&
                     abi::operations[instruction.opcode].provider == OA_LIBRARY
                 ? subroutine
                 : 1;
  }
}

// Children have higher numbers than their parents, so going backwards meets them first.
void size_loops(const Program& program, const Tuning& tuning, std::vector<LoopTraits>& loops) {
  for (int value = 0; value < program.size(); ++value) {
    loops[program.loop_of[value]].statements += statements_of(program[value]);
  }
  std::vector<bool> has_rolled_child(loops.size());
  for (auto loop = static_cast<int>(loops.size()) - 1; loop > 0; --loop) {
    LoopTraits& traits = loops[loop];
    if (program.find(OA_OP_REDUCE, loop).empty()) continue;
    const std::int64_t extent = program.extents[program.loops[loop].first_axis];
    const bool leaf = !traits.has_reductions_inside;
    traits.unrolled =
        leaf && extent != OA_DYNAMIC && extent <= max_unrolled_statements / traits.statements;
    // A block of an outer loop shares the loads that its inner loop cannot keep in registers.
    const bool blocked =
        (leaf || has_rolled_child[loop]) && traits.statements <= max_blocked_statements;
    const int block = leaf ? block_size : power_within(tuning.outer_block, max_outer_block);
    traits.block = traits.unrolled ? static_cast<int>(extent) : blocked ? block : 1;

    const int parent = program.loops[loop].parent;
    loops[parent].has_reductions_inside = true;
    loops[parent].statements += traits.statements * traits.block;
    if (!traits.unrolled) has_rolled_child[parent] = true;
  }
}

void list_accesses(const Program& program, std::vector<LoopTraits>& loops) {
  for (int value = 0; value < program.size(); ++value) {
    const oa_instruction& instruction = program[value];
    const bool load = instruction.opcode == OA_OP_LOAD;
    if (!load && instruction.opcode != OA_OP_STORE) continue;
    std::int64_t bytes = load ? abi::types[instruction.dtype].bytes : 0;
    for (int loop = program.loop_of[value]; loop != OA_NONE; loop = program.loops[loop].parent) {
      if (program.offset_of(value) == OA_NONE) loops[loop].accesses.push_back(value);
      const int last_axis = program.loops[loop].first_axis + program.loops[loop].axis_count - 1;
      if (load && loop != program.loop_of[value] &&
          (program.varies[value] & axis_bit(last_axis)) == 0) {
        loops[loop].shares_loads = true;
      }
      if ((program.varies[value] & program.axes_of(loop)) == 0) continue;
      loops[loop].load_bytes += bytes;
      bytes *= program.find(OA_OP_KEYED, loop).empty() ? loops[loop].block : 0;
    }
  }
}

std::vector<int> find_handed_over(const Program& program, int key) {
  std::vector<int> found;
  std::vector<bool> needed(program.size());
  for (int value = program.size() - 1; value >= 0; --value) {
    const oa_instruction& instruction = program[value];
    if (instruction.opcode == OA_OP_KEYED) needed[instruction.operands[1]] = true;
    if (!needed[value] || value == key) continue;
    const int reduce = instruction.opcode == OA_OP_POSITION ? instruction.operands[0] : value;
    if (program[reduce].opcode == OA_OP_REDUCE &&
        program.loops[program.loop_of[reduce]].parent == 0) {
      found.push_back(value);
      continue;
    }
    for (const int operand : instruction.operands) {
      if (operand != OA_NONE) needed[operand] = true;
    }
  }
  return found;
}

}  // namespace

Analysis::Analysis(Program source, const Tuning& device_tuning)
    : program(std::move(source)), tuning(device_tuning), loops(program.loops.size()) {
  size_loops(program, tuning, loops);
  list_accesses(program, loops);
  for (int value = 0; value < program.size(); ++value) {
    const oa_instruction& instruction = program[value];
    if ((instruction.opcode == OA_OP_FLOOR_DIVIDE || instruction.opcode == OA_OP_REMAINDER) &&
        program[instruction.operands[1]].opcode == OA_OP_SCALAR) {
      divisors.push_back(instruction.operands[1]);
    }
    if ((instruction.opcode == OA_OP_REDUCE || instruction.opcode == OA_OP_SCAN) &&
        instruction.combiner == OA_COMBINE_USER) {
      user_total = value;
    }
    if (instruction.opcode != OA_OP_KEYED) continue;
    const int loop = program.loop_of[value];
    outputs.push_back({value, loop == 0 ? OA_NONE : last_axis(loop)});
  }
  if (!outputs.empty()) handed_over = find_handed_over(program, key());
  if (user_total != OA_NONE) {
    // Local memory must hold two totals for each thread.
    tuning.group_size = power_within(tuning.group_size, tuning.table_bytes / 2 / bytes(user_total));
    tuning.warp = std::min(tuning.warp, tuning.group_size);
  }
}

}  // namespace omniarray::sdk::gpu
