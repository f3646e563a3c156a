// The writer's segments, and its names for values and addresses.
#include <fmt/core.h>

#include <omniarray/sdk/host/writer.hpp>
#include <omniarray/sdk/scalar_source.hpp>

namespace omniarray::sdk::host {

using fmt::format;

Writer::Writer(const Schedule& schedule)
    : schedule_(schedule),
      program_(schedule.program),
      lanes_(schedule.lanes),
      steps_(schedule.steps),
      segment_of_(steps_.size()),
      is_kept_(steps_.size()) {
  int segment = 0;
  for (int value = 0; value < program_.size(); ++value) {
    const bool stands_alone = is_call(value) || program_[value].opcode == OA_OP_LOOP ||
                              program_[value].opcode == OA_OP_END;
    segment_of_[value] = stands_alone ? ++segment : segment;
    segment += stands_alone || is_user_scan(value) ? 1 : 0;
    for (const int input : inputs(value)) {
      if (input != OA_NONE && segment_of_[input] != segment_of_[value]) is_kept_[input] = true;
    }
    if (steps_[value].row_sum != OA_NONE)
      is_kept_[program_[steps_[value].row_sum].operands[0]] = true;
  }
}

std::string Writer::body() {
  declare_arguments();
  open_axes(0);
  for (int value = 0; value < program_.size(); ++value) {
    const oa_instruction& instruction = program_[value];
    if (steps_[value].row_sum != OA_NONE) {
      write_row_sum(steps_[value].row_sum);
      value = program_.loop_end[instruction.index];
    } else if (instruction.opcode == OA_OP_LOOP) {
      begin_loop(instruction.index);
    } else if (instruction.opcode == OA_OP_END) {
      end_loop(instruction.index);
    } else if (steps_[value].is_skipped) {
      continue;
    } else if (steps_[value].copied_load != OA_NONE) {
      write_row_copy(value);
    } else if (is_user_scan(value)) {
      write_user_scan(value);
    } else if (is_call(value)) {
      write_call(value);
    } else {
      write_inline(value);
    }
  }
  close_axes(0);
  return text_;
}

std::span<const int> Writer::inputs(int value) const {
  if (program_[value].opcode == OA_OP_CALL) return program_.operands(value);
  return steps_[value].inputs;
}

bool Writer::has_user_total(int value) const { return program_[value].combiner == OA_COMBINE_USER; }

bool Writer::meets_user_scan(int value) const {
  if (program_.kind != OA_PROGRAM_SCAN) return false;
  const int scan = schedule_.loops[program_.main_loop].totals.front();
  return has_user_total(scan) && (value == scan || value == program_[scan].operands[0]);
}

bool Writer::is_user_scan(int value) const {
  return program_[value].opcode == OA_OP_SCAN && has_user_total(value);
}

bool Writer::has_cascade(int value) const {
  return program_[value].opcode == OA_OP_REDUCE && has_user_total(value) &&
         lanes_.is_long(program_.loop_of[value]);
}

bool Writer::is_call(int value) const {
  const int opcode = program_[value].opcode;
  if (opcode == OA_OP_FLOOR_DIVIDE || opcode == OA_OP_REMAINDER || opcode == OA_OP_PHILOX)
    return steps_[value].is_vector;
  if (abi::is_operation(opcode)) return abi::operations.at(opcode).provider == OA_LIBRARY;
  return opcode == OA_OP_CHECK_INDEX || opcode == OA_OP_KEYED || steps_[value].is_take ||
         steps_[value].is_put || steps_[value].copied_load != OA_NONE ||
         (opcode == OA_OP_SCAN && lanes_.loop != 0);
}

void Writer::line(const std::string& statement) { (text_ += statement) += '\n'; }

void Writer::statement(int value, const std::string& text) {
  ((steps_[value].is_blockwise ? lane_text_ : text_) += text) += '\n';
}

void Writer::end_segment() {
  if (program_.has_calls() && !lane_text_.empty()) {
    text_ += "EACH_CALLED_LANE(\n" + std::exchange(lane_text_, {}) + ")\n";
  } else if (std::exchange(skips_lanes_, false)) {
    text_ += "EACH_REAL_LANE(\n" + std::exchange(lane_text_, {}) + ")\n";
  } else if (!lane_text_.empty()) {
    text_ += "EACH_LANE {\n" + std::exchange(lane_text_, {}) + "}\n";
  }
  text_ += std::exchange(after_text_, {});
}

std::string Writer::type(int value) const { return type_name(program_[value].dtype); }

std::string Writer::name(int value, int user) const {
  const bool is_in_block = steps_[value].is_vector && segment_of_[value] != segment_of_[user];
  if (is_user_scan(value) && lanes_.loop != 0 && program_[value].index == OA_EXCLUSIVE) {
    return format("b{}[l - 1]", value);
  }
  return is_in_block ? format("b{}[l]", value) : format("v{}", value);
}

std::string Writer::total(int value, char letter) const {
  const bool is_block = steps_[value].is_blockwise && !is_call(value);
  return format("{}{}[{}]", letter, value, is_block ? "l" : "0");
}

std::string Writer::stride(int value, int axis) const {
  const std::int64_t fixed = program_.stride(program_[value].index, axis);
  return fixed != OA_DYNAMIC ? format("{}", fixed) : format("s{}_{}", program_[value].index, axis);
}

std::string Writer::element(int value, int without_axis) const {
  const int offset = is_call(value) ? OA_NONE : program_.offset_of(value);
  std::string sum = offset == OA_NONE ? "0" : format("v{}", offset);
  for (int axis = 0; axis < program_.axis_count(); ++axis) {
    if (axis == without_axis || program_.stride(program_[value].index, axis) == 0) continue;
    sum += format(" + i{} * {}", axis, stride(value, axis));
  }
  return sum;
}

std::string Writer::address(int value, int without_axis) const {
  return format("(({}*)a{} + ({}))", type_name(steps_[value].total_dtype), program_[value].index,
                element(value, without_axis));
}

std::pair<std::string, std::string> Writer::linear(int loop) const {
  std::pair<std::string, std::string> result{"0", "0"};
  for (int n = 0; n < program_.loops[loop].axis_count; ++n) {
    const int axis = program_.loops[loop].first_axis + n;
    result = {format("({} * e{} + i{})", result.first, axis, axis),
              axis == lanes_.axis ? "1" : format("({} * e{})", result.second, axis)};
  }
  return result;
}

}  // namespace omniarray::sdk::host
