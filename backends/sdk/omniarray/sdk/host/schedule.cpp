#include <omniarray/sdk/host/compiler.hpp>
#include <omniarray/sdk/host/schedule.hpp>

namespace omniarray::sdk::host {
namespace {

bool is_total(int opcode) { return opcode == OA_OP_REDUCE || opcode == OA_OP_SCAN; }

int total_dtype(const Program& program, const Lanes& lanes, int value) {
  const oa_instruction& instruction = program[value];
  const bool is_long =
      instruction.opcode == OA_OP_SCAN || instruction.opcode == OA_OP_KEYED ||
      (instruction.opcode == OA_OP_REDUCE && lanes.is_long(program.loop_of[value]));
  const bool widens =
      is_long && instruction.dtype == OA_FLOAT32 && instruction.combiner == OA_COMBINE_SUM;
  return widens ? OA_FLOAT64 : int{instruction.dtype};
}

bool is_sum_of_products(const Program& program, int value) {
  const oa_instruction& instruction = program[value];
  return instruction.opcode == OA_OP_REDUCE && instruction.combiner == OA_COMBINE_SUM &&
         abi::is_float(instruction.dtype) &&
         program[instruction.operands[0]].opcode == OA_OP_MULTIPLY;
}

/// Whether a loop's whole body is a contiguous LOAD and the KEYED that takes it.
bool is_row_sum(const Program& program, int loop) {
  const int first = program.loop_begin[loop] + 1;
  const oa_instruction& load = program[first];
  return program.loop_end[loop] == first + 2 && program[first + 1].opcode == OA_OP_KEYED &&
         load.opcode == OA_OP_LOAD && load.operands[0] == OA_NONE &&
         program.stride(load.index, program.loops[loop].first_axis) == 1;
}

/// Marks a STORE whose offset is the running count of its own condition along the lanes.
void find_compaction(const Program& program, const Lanes& lanes, int store,
                     std::vector<Step>& steps) {
  const auto [stored, count, condition] = program[store].operands;
  if (condition == OA_NONE || lanes.loop == 0 || program[count].opcode != OA_OP_SCAN) return;
  const int widened = program[count].operands[0];
  if (program[count].combiner != OA_COMBINE_SUM || program[store].combiner != OA_STORE_ANY ||
      program[widened].opcode != OA_OP_CAST || program[widened].operands[0] != condition ||
      program.use_count[count] != 1 || program.stride(program[store].index, lanes.axis) != 0) {
    return;
  }
  steps[store].is_compaction = steps[count].is_compaction = true;
  steps[count].inputs[0] = condition;
  steps[widened].is_skipped = program.use_count[widened] == 1;
}

/// A guess at how many instructions a call is worth. A function with a loop may take any time, and
/// is better spread over the threads too early than too late.
int call_size(const Program& program) { return has_loop(program.user.text) ? 128 : 2; }

LoopSchedule schedule_loop(const Program& program, const Lanes& lanes, int loop) {
  LoopSchedule schedule;
  for (int n = 0; n < program.loops[loop].axis_count; ++n) {
    const int axis = program.loops[loop].first_axis + n;
    if (axis != lanes.axis && axis != lanes.row_axis && axis != lanes.copied_axis)
      schedule.axes.push_back(axis);
  }
  if (loop == lanes.loop) schedule.axes.push_back(lanes.axis);
  if (loop == lanes.loop && lanes.row_axis != OA_NONE) schedule.axes.push_back(lanes.row_axis);
  for (int value = 0; value < program.size(); ++value) {
    if (program.loop_of[value] != loop) continue;
    if (is_total(program[value].opcode)) schedule.totals.push_back(value);
    schedule.size += program[value].opcode == OA_OP_CALL ? call_size(program) : 1;
  }
  return schedule;
}

}  // namespace

Schedule::Schedule(const Program& source, const Lanes& choice, const Isa& isa)
    : program(source), lanes(choice), steps(source.size()) {
  for (int loop = 0; loop < std::ssize(program.loops); ++loop) {
    loops.push_back(schedule_loop(program, lanes, loop));
    if (loop == 0 || !is_row_sum(program, loop)) continue;
    const int begin = program.loop_begin[loop];
    steps[begin].row_sum = begin + 2;
    steps[begin + 1].is_skipped = true;
  }
  for (int value = 0; value < program.size(); ++value) {
    steps[value].inputs = std::to_array(program[value].operands);
    if (program[value].opcode != OA_OP_STORE || program.offset_of(value) == OA_NONE) continue;
    has_indexed_stores = true;
    is_sequential = is_sequential || program[value].combiner != OA_STORE_ANY;
    find_compaction(program, lanes, value, steps);
  }
  if (lanes.copied_axis != OA_NONE) {
    Step& store = steps.back();
    store.copied_load = store.inputs[0];
    store.inputs[0] = program.offset_of(store.copied_load);
    steps[store.copied_load].is_skipped = true;
  }
  for (int value = 0; value < program.size(); ++value) {
    const oa_instruction& instruction = program[value];
    Step& step = steps[value];
    step.total_dtype = total_dtype(program, lanes, value);
    step.is_vector = (program.varies[value] & axis_bit(lanes.axis)) != 0;
    step.is_blockwise =
        step.is_vector || instruction.opcode == OA_OP_KEYED ||
        (instruction.opcode == OA_OP_REDUCE && program.loop_of[value] == lanes.loop);
    step.panel_axis = step.is_skipped ? OA_NONE : panel_axis(program, lanes, value);
    if (step.panel_axis != OA_NONE) panels.push_back(value);
    if (isa.has_fma && step.total_dtype == instruction.dtype &&
        is_sum_of_products(program, value)) {
      const int product = instruction.operands[0];
      step.inputs = std::to_array(program[product].operands);
      steps[product].is_skipped = program.use_count[product] == 1;
    }
    const bool is_load = instruction.opcode == OA_OP_LOAD;
    const int offset = program.offset_of(value);
    const bool is_scattered = offset != OA_NONE && steps[offset].is_vector;
    step.is_take = is_load && is_scattered;
    step.is_put = instruction.opcode == OA_OP_STORE && (is_scattered || step.inputs[2] != OA_NONE ||
                                                        instruction.combiner == OA_STORE_GREATEST);
    for (const int input : step.inputs) {
      if (input != OA_NONE && step.is_blockwise && !is_load)
        steps[input].is_spread = !steps[input].is_vector;
    }
    if (instruction.opcode == OA_OP_CALL || instruction.combiner == OA_COMBINE_USER) {
      primitives.emplace_back();
      continue;
    }
    const bool has_operand = instruction.operands[0] != OA_NONE;
    primitives.push_back(
        isa.resolve({instruction.opcode, instruction.combiner, instruction.dtype,
                     has_operand ? program.operand_dtype(value) : instruction.dtype,
                     step.total_dtype, step.is_compaction}));
  }
}

std::int64_t panel_columns(const Schedule& schedule, const std::int64_t* extents, int value) {
  const int axis = schedule.steps[value].panel_axis;
  return axis == schedule.lanes.row_axis ? max_rows : extents[axis];
}

std::size_t panel_bytes(const Schedule& schedule, const std::int64_t* extents, int width) {
  std::size_t bytes = 0;
  for (const int value : schedule.panels)
    bytes += panel_columns(schedule, extents, value) * width * 8;
  return bytes;
}

}  // namespace omniarray::sdk::host
