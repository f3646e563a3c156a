#include <fmt/core.h>

#include <omniarray/sdk/host/compiler.hpp>
#include <omniarray/sdk/host/generator.hpp>
#include <omniarray/sdk/scalar_source.hpp>
#include <utility>

#include "embedded/calls.h.hpp"
#include "embedded/skeleton.h.hpp"
#include "embedded/task.h.hpp"
#include "embedded/user_totals.h.hpp"

namespace omniarray::sdk::host {
namespace {

using fmt::format;

/// Fixed loops up to this long are unrolled.
constexpr std::int64_t max_unrolled = 4;

/// Writes the kernel's body. Runs of instructions that need no primitive share one loop over the
/// lanes: a segment. In the text, value 5 is v5; its block in memory is b5, its total t5, and the
/// position of that total w5. The position along axis 2 is i2.
class Generator {
 public:
  explicit Generator(const Schedule& schedule)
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

  std::string body() {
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
      } else if (is_user_scan(value)) {
        write_user_scan(value);
      } else if (is_call(value)) {
        write_call(value);
      } else if (!steps_[value].is_skipped) {
        write_inline(value);
      }
    }
    close_axes(0);
    return text_;
  }

 private:
  [[nodiscard]] std::span<const int> inputs(int value) const {
    if (program_[value].opcode == OA_OP_CALL) return program_.operands(value);
    return steps_[value].inputs;
  }

  [[nodiscard]] bool has_user_total(int value) const {
    return program_[value].combiner == OA_COMBINE_USER;
  }

  /// Whether a value is the result of a user's scan, or goes into one.
  [[nodiscard]] bool meets_user_scan(int value) const {
    if (program_.kind != OA_PROGRAM_SCAN) return false;
    const int scan = schedule_.loops[program_.main_loop].totals.front();
    return has_user_total(scan) && (value == scan || value == program_[scan].operands[0]);
  }

  /// It ends its segment, since the first pass must skip the calls that follow.
  [[nodiscard]] bool is_user_scan(int value) const {
    return program_[value].opcode == OA_OP_SCAN && has_user_total(value);
  }

  [[nodiscard]] bool has_cascade(int value) const {
    return program_[value].opcode == OA_OP_REDUCE && has_user_total(value) &&
           lanes_.is_long(program_.loop_of[value]);
  }

  [[nodiscard]] bool is_call(int value) const {
    const int opcode = program_[value].opcode;
    if (opcode == OA_OP_FLOOR_DIVIDE || opcode == OA_OP_REMAINDER) return steps_[value].is_vector;
    if (abi::is_operation(opcode)) return abi::operations.at(opcode).provider == OA_LIBRARY;
    return opcode == OA_OP_CHECK_INDEX || opcode == OA_OP_KEYED || steps_[value].is_take ||
           (opcode == OA_OP_SCAN && lanes_.loop != 0);
  }

  void line(const std::string& statement) { (text_ += statement) += '\n'; }

  /// Adds a statement to the segment's lane loop if the step is blockwise, and otherwise before it.
  void statement(int value, const std::string& text) {
    ((steps_[value].is_blockwise ? lane_text_ : text_) += text) += '\n';
  }

  void end_segment() {
    if (program_.has_calls() && !lane_text_.empty()) {
      text_ += "EACH_CALLED_LANE(\n" + std::exchange(lane_text_, {}) + ")\n";
    } else if (std::exchange(skips_lanes_, false)) {
      text_ += "EACH_REAL_LANE(\n" + std::exchange(lane_text_, {}) + ")\n";
    } else if (!lane_text_.empty()) {
      text_ += "EACH_LANE {\n" + std::exchange(lane_text_, {}) + "}\n";
    }
    text_ += std::exchange(after_text_, {});
  }

  [[nodiscard]] std::string type(int value) const { return type_name(program_[value].dtype); }

  /// A value in lane l, as the instruction `user` sees it.
  [[nodiscard]] std::string name(int value, int user) const {
    const bool is_in_block = steps_[value].is_vector && segment_of_[value] != segment_of_[user];
    if (is_user_scan(value) && lanes_.loop != 0 && program_[value].index == OA_EXCLUSIVE) {
      return format("b{}[l - 1]", value);
    }
    return is_in_block ? format("b{}[l]", value) : format("v{}", value);
  }

  /// The total (or with "w", its position) in lane l.
  [[nodiscard]] std::string total(int value, char letter = 't') const {
    const bool is_block = steps_[value].is_blockwise && !is_call(value);
    return format("{}{}[{}]", letter, value, is_block ? "l" : "0");
  }

  [[nodiscard]] std::string stride(int value, int axis) const {
    const std::int64_t fixed = program_.stride(program_[value].index, axis);
    return fixed != OA_DYNAMIC ? format("{}", fixed)
                               : format("s{}_{}", program_[value].index, axis);
  }

  [[nodiscard]] std::string element(int value, int without_axis = OA_NONE) const {
    const int offset = program_[value].opcode == OA_OP_LOAD && !steps_[value].is_take
                           ? steps_[value].inputs[0]
                           : OA_NONE;
    std::string sum = offset == OA_NONE ? "0" : format("v{}", offset);
    for (int axis = 0; axis < program_.axis_count(); ++axis) {
      if (axis == without_axis || program_.stride(program_[value].index, axis) == 0) continue;
      sum += format(" + i{} * {}", axis, stride(value, axis));
    }
    return sum;
  }

  [[nodiscard]] std::string address(int value, int without_axis = OA_NONE) const {
    return format("(({}*)a{} + ({}))", type_name(steps_[value].total_dtype), program_[value].index,
                  element(value, without_axis));
  }

  /// The row-major position in a loop, and its step along the lanes.
  [[nodiscard]] std::pair<std::string, std::string> linear(int loop) const {
    std::pair<std::string, std::string> result{"0", "0"};
    for (int n = 0; n < program_.loops[loop].axis_count; ++n) {
      const int axis = program_.loops[loop].first_axis + n;
      result = {format("({} * e{} + i{})", result.first, axis, axis),
                axis == lanes_.axis ? "1" : format("({} * e{})", result.second, axis)};
    }
    return result;
  }

  void declare_arguments() {
    for (int axis = 0; axis < program_.axis_count(); ++axis) {
      const std::int64_t fixed = program_.extents[axis];
      line(format("const oa_long e{} = {};", axis,
                  fixed != OA_DYNAMIC ? format("{}", fixed) : format("t->extents[{}]", axis)));
    }
    for (int access = 0; access < program_.access_count(); ++access) {
      line(format("char* const a{0} = t->bases[{0}];", access));
      for (int axis = 0; axis < program_.axis_count(); ++axis) {
        if (program_.stride(access, axis) != OA_DYNAMIC) continue;
        line(format("const oa_long s{}_{} = t->strides[{}];", access, axis,
                    access * program_.axis_count() + axis));
      }
    }
    for (const int value : program_.find(OA_OP_SCALAR, 0)) {
      line(format("const {0} v{1} = scalar<{0}>(t, {2});", type(value), value,
                  program_[value].index));
    }
    std::string offset = "0";
    for (const int value : schedule_.panels) {
      line(format("{0}* const panel{1} = ({0}*)(t->scratch + {2});", type(value), value, offset));
      const int axis = steps_[value].panel_axis;
      offset += format(" + {} * W * 8",
                       axis == lanes_.row_axis ? format("{}", max_rows) : format("e{}", axis));
    }
  }

  void open_axes(int loop) {
    for (const int axis : schedule_.loops[loop].axes) {
      if (loop != 0 && loop != program_.main_loop) {
        const std::int64_t fixed = program_.extents[axis];
        line(format("#pragma GCC unroll {}",
                    fixed != OA_DYNAMIC && fixed <= max_unrolled ? fixed : 1));
        line(format("for (oa_long i{0} = 0; i{0} < e{0}; ++i{0}) {{", axis));
        continue;
      }
      line(format(
          "for (oa_long i{0} = t->begin[{0}], end{0} = t->end[{0}]; i{0} < end{0}; i{0} += {1}) {{",
          axis, axis == lanes_.axis ? "W" : "1"));
      if (axis == lanes_.axis) start_block();
    }
  }

  /// Where a task starts along the axis of a panel.
  [[nodiscard]] std::string first_column(int axis) const {
    return axis == lanes_.row_axis ? format("t->begin[{}]", axis) : "0";
  }

  void start_block() {
    line(format("const int n = end{0} - i{0} < W ? end{0} - i{0} : W;", lanes_.axis));
    for (const int value : schedule_.panels) {
      const int axis = steps_[value].panel_axis;
      line(format("p[{0}].pack(panel{0}, {1} + {5}, {2}, {3}, t->end[{4}] - {5}, n, W);", value,
                  address(value, axis), stride(value, lanes_.axis), stride(value, axis), axis,
                  first_column(axis)));
    }
  }

  void close_axes(int loop) {
    end_segment();
    line(std::string(schedule_.loops[loop].axes.size(), '}'));
  }

  /// Copies the main loop's totals to or from where the launch keeps them.
  void exchange(bool saves) {
    const auto [first, step] = linear(0);
    int number = 0;
    for (const int value : schedule_.loops[program_.main_loop].totals) {
      // One total that stands for all lanes is restored from the first.
      const bool is_one = lanes_.loop != 0 || (!saves && !steps_[value].is_vector);
      const auto copy = [&](const std::string& kept, const std::string& lanes) {
        line(!saves && is_one ? format("{{ const int l = 0; {} = {}[{}]; }}", lanes, kept, first)
                              : format("{}({}, {}, {}, {}, {})", saves ? "SAVE" : "RESTORE", kept,
                                       lanes, first, step, is_one ? "1" : "n"));
      };
      copy(format("(({}*)t->totals[{}].values)", type_name(steps_[value].total_dtype), number),
           total(value));
      if (abi::has_position(program_[value].combiner)) {
        copy(format("t->totals[{}].positions", number), total(value, 'w'));
      }
      ++number;
    }
  }

  void begin_loop(int loop) {
    end_segment();
    for (const int value : schedule_.loops[loop].totals) {
      const int dtype = steps_[value].total_dtype;
      line(has_user_total(value) && !is_call(value)
               ? format("Planes<W> t{};", value)
               : format("LANES({1}, t{0});", value, type_name(dtype)));
      line(format("LANES(oa_position, w{});", value));
      line(format("const {1} identity{0} = {2};", value, type_name(dtype),
                  identity_expression(program_[value].combiner, dtype)));
      line(format("EACH_LANE t{0}[l] = identity{0}, w{0}[l] = 0;", value));
      if (has_cascade(value)) line(format("Cascade cascade{0}; unsigned steps{0} = 0;", value));
      if (is_user_scan(value) && lanes_.loop != 0) line(format("LaneScan scan{};", value));
    }
    if (loop == program_.main_loop) {
      line("if (t->phase == OA_PHASE_RESUME) {");
      exchange(false);
      line("}");
    }
    open_axes(loop);
  }

  void end_loop(int loop) {
    close_axes(loop);
    const std::vector<int> reductions = program_.find(OA_OP_REDUCE, loop);
    for (const int value : reductions) {
      if (has_cascade(value)) line(format("CASCADE_END(cascade{0}, t{0})", value));
      if (loop != lanes_.loop) continue;
      line(has_user_total(value) ? format("FOLD_USER(t{})", value)
                                 : format("FOLD(p[{0}], t{0}, w{0})", value));
    }
    if (loop == program_.main_loop) {
      line("if (t->phase == OA_PHASE_PARTIAL) {");
      exchange(true);
      line("continue;\n}");
    }
    for (const int value : reductions) {
      line(steps_[value].is_vector
               ? format("LANES({1}, b{0}); EACH_LANE b{0}[l] = ({1})t{0}[l];", value, type(value))
               : format("const {1} v{0} = ({1})t{0}[0];", value, type(value)));
    }
  }

  void define(int value, const std::string& expression) {
    statement(value, format("const {} v{} = {};", type(value), value, expression));
    if (!steps_[value].is_vector || !is_kept_[value]) return;
    line(meets_user_scan(value) ? format("Planes<W> b{};", value)
                                : format("LANES({}, b{});", type(value), value));
    statement(value, format("b{0}[l] = v{0};", value));
  }

  void write_inline(int value) {
    const oa_instruction& instruction = program_[value];
    const bool is_vector = steps_[value].is_vector;
    switch (instruction.opcode) {
      case OA_OP_SCALAR:
        return;
      case OA_OP_INDEX:
        line(format("const oa_long first{} = t->offsets[{}] + {};", value, instruction.index,
                    element(value)));
        return define(value,
                      format("first{}", value) +
                          (is_vector ? " + l * (oa_long)" + stride(value, lanes_.axis) : ""));
      case OA_OP_LOAD:
        return is_vector ? write_block_load(value) : define(value, "*" + address(value));
      case OA_OP_STORE:
        return write_store(value);
      case OA_OP_POSITION:
        return define(value, format("w{}[{}]", instruction.operands[0], is_vector ? "l" : "0"));
      case OA_OP_CALL:
        return define(value, call_expression(
                                 program_, value, [&](int input) { return name(input, value); },
                                 [](int access) { return format("(void*)a{}", access); }));
      case OA_OP_REDUCE:
        if (has_cascade(value)) {
          after_text_ += format("CASCADE_STEP(cascade{0}, steps{0}, t{0})\n", value);
        }
        return write_accumulation(value);
      case OA_OP_SCAN:
        write_accumulation(value);
        return define(value, format("({}){}", type(value), total(value)));
      default:
        return define(value, scalar_expression(program_, value,
                                               [&](int input) { return name(input, value); }));
    }
  }

  void write_block_load(int value) {
    const std::string step = stride(value, lanes_.axis);
    std::string block;
    if (const int axis = steps_[value].panel_axis; axis != OA_NONE) {
      block = format("panel{} + (i{} - {}) * W", value, axis, first_column(axis));
    } else {
      line(format("LANES({}, staged{});", type(value), value));
      block = format("read(staged{}, {}, n{})", value, address(value),
                     step == "1" ? "" : format(", p[{}], {}", value, step));
    }
    line(format("const {}* const b{} = {};", type(value), value, block));
    statement(value, format("const {1} v{0} = b{0}[l];", value, type(value)));

    const int loop = program_.loop_of[value];
    if (step != "1" || (loop != 0 && loop != program_.main_loop)) return;
    const int next = schedule_.loops[loop].axes.back();
    const bool follows = next == lanes_.axis || next == lanes_.row_axis;
    line(format("prefetch({}, {});", address(value), follows ? "W" : stride(value, next)));
  }

  void write_store(int value) {
    const std::string stored = name(program_[value].operands[0], value);
    // The first pass of a scan that is cut into chunks only wants the totals.
    const std::string guard =
        program_.kind == OA_PROGRAM_SCAN ? "if (t->phase != OA_PHASE_PARTIAL) " : "";
    if (!steps_[value].is_vector) {
      after_text_ += format("{}*{} = {};\n", guard, address(value), stored);
      return;
    }
    const std::string place = format("{}, {}, n", address(value), stride(value, lanes_.axis));
    line(
        format("LANES({1}, staged{0}); {1}* b{0} = staged{0}; {2}b{0} = begin_write(t, b{0}, {3});",
               value, type(value), guard, place));
    statement(value, format("b{}[l] = {};", value, stored));
    after_text_ += format("{1}end_write(t, p[{0}], b{0}, {2});\n", value, guard, place);
  }

  void write_accumulation(int value) {
    const Step& step = steps_[value];
    const int loop = program_.loop_of[value];
    const int combiner = program_[value].combiner;
    // Where there are calls, only real lanes run.
    const bool is_across = loop == lanes_.loop;
    const bool is_masked = is_across && !program_.has_calls();
    skips_lanes_ = skips_lanes_ || is_masked;
    // A lane that is not real gives the identity, which changes nothing.
    const auto operand = [&](int n) {
      const std::string text =
          format("({}){}", type_name(step.total_dtype), name(step.inputs.at(n), value));
      return is_masked ? format("(is_real ? {} : {})", text,
                                identity_expression(combiner, step.total_dtype))
                       : text;
    };
    if (has_user_total(value)) line(format("FORGET(t{})", value));
    const std::string sum = total(value);
    if (step.inputs[1] != OA_NONE) {
      return statement(value,
                       format("{0} = OA_MATH(fma, {1})({2}, {3}, {0});", sum,
                              abi::types.at(step.total_dtype).suffix, operand(0), operand(1)));
    }
    const std::string combined = combine_expression(combiner, step.total_dtype, sum, operand(0));
    if (!abi::has_position(combiner)) return statement(value, format("{} = {};", sum, combined));
    const std::string position =
        format("(oa_position){}{}", linear(loop).first, is_across ? " + l" : "");
    statement(value, format("const bool wins{} = {};", value, combined));
    statement(value, format("{0} = wins{1} ? {2} : {0};", total(value, 'w'), value, position));
    statement(value, format("{0} = wins{1} ? {2} : {0};", sum, value, operand(0)));
  }

  /// The address of an input as a block, for a primitive.
  std::string block_input(int value, int n) {
    const int input = steps_[value].inputs.at(n);
    if (input == OA_NONE) return "nullptr";
    if (steps_[input].is_vector) return format("b{}", input);
    if (!steps_[value].is_blockwise) return format("&v{}", input);
    line(format("LANES({2}, spread{0}_{1}); EACH_LANE spread{0}_{1}[l] = v{3};", value, n,
                type(input), input));
    return format("spread{}_{}", value, n);
  }

  void write_call(int value) {
    end_segment();
    const int opcode = program_[value].opcode;
    const std::string a = block_input(value, 0);
    const std::string b = block_input(value, 1);
    if (opcode == OA_OP_KEYED) {
      const int loop = program_.loop_of[value];
      return line(format("p[{}].keyed({}, {}, {}, 1, 1, {}, n);", value, address(value), a, b,
                         loop == 0 ? "1" : format("e{}", program_.loops[loop].first_axis)));
    }
    const bool is_vector = steps_[value].is_vector;
    const std::string real = is_vector ? "n" : "1";
    const std::string all = is_vector ? "W" : "1";
    line(format("LANES({}, b{});", type(value), value));
    if (opcode == OA_OP_LOAD) {
      line(format("p[{0}].take(b{0}, {1}, {2}, {3}, {4}, {5});", value, address(value),
                  stride(value, lanes_.axis), a, real, all));
    } else if (opcode == OA_OP_CHECK_INDEX) {
      line(format("p[{0}].check(b{0}, {1}, {2}, {3}, {4});", value, a, b, address(value), real));
    } else if (opcode == OA_OP_SCAN) {
      line(format("p[{0}].scan(t{0}, t->phase == OA_PHASE_PARTIAL ? nullptr : b{0}, {1}, n);",
                  value, a));
      line("if (t->phase == OA_PHASE_PARTIAL) continue;");
    } else {
      line(format("p[{0}].map(b{0}, {1}, {2}, nullptr, {3});", value, a, b, all));
    }
    if (!is_vector) line(format("const {1} v{0} = b{0}[0];", value, type(value)));
  }

  void write_user_scan(int value) {
    const bool is_exclusive = program_[value].index == OA_EXCLUSIVE;
    if (lanes_.loop == 0) {
      if (is_exclusive) define(value, total(value));
      write_accumulation(value);
      if (!is_exclusive) define(value, total(value));
      end_segment();
      return line("if (t->phase == OA_PHASE_PARTIAL) continue;");
    }
    end_segment();
    const std::string values = block_input(value, 0);
    line(format("if (t->phase == OA_PHASE_PARTIAL) {{ scan{0}.skip(t{0}[0], {1}, n); continue; }}",
                value, values));
    line(format("ScanResults b{0}; scan{0}.scan(t{0}[0], b{0}, {1}, n);", value, values));
  }

  void write_row_sum(int keyed) {
    end_segment();
    const int load = program_[keyed].operands[1];
    const int axis = program_.loops[program_.loop_of[keyed]].first_axis;
    line(format("p[{0}].keyed({1}, {2}, {3}, {4}, e{5}, e{5}, n);", keyed, address(keyed, axis),
                block_input(keyed, 0), address(load, axis), stride(load, lanes_.axis), axis));
  }

  const Schedule& schedule_;
  const Program& program_;
  const Lanes& lanes_;
  const std::vector<Step>& steps_;
  std::vector<int> segment_of_;
  std::vector<bool> is_kept_;  // whether a value is used outside its segment
  std::string text_;
  std::string lane_text_;     // of the open segment
  bool skips_lanes_ = false;  // whether it must leave out the lanes past n
  std::string after_text_;    // what follows its lane loop
};

}  // namespace

CompiledKernel compile_schedule(const Schedule& schedule) {
  const Program& program = schedule.program;
  const bool has_calls = program.has_calls();
  const std::string calls =
      fill(embedded::calls_h, {{"$has_user_total", program.user.combine.empty() ? "0" : "1"},
                               {"$totals", embedded::user_totals_h}});
  const std::string source =
      fill(embedded::skeleton_h,
           {{"$user", has_calls ? user_source(program, true) : ""},
            {"$task", embedded::task_h},
            {"$bodies", bodies_source(program, 1U << OA_FLOAT64)},
            {"$width", std::to_string(schedule.lanes.width)},
            {"$position_type", schedule.lanes.has_wide_positions ? "oa_i64" : "oa_i32"},
            {"$unroll", schedule.loops.size() > 1 ? "8" : "2"},
            {"$calls", has_calls ? calls : ""},
            {"$body", Generator(schedule).body()}});
  using Run = decltype(CompiledKernel::run);
  if (!has_calls) return {reinterpret_cast<Run>(load_kernel(program.name, source)), nullptr};
  const Entries entries = load_user_code(program.name, source, UserCodeKind::program);
  return {reinterpret_cast<Run>(entries[0]),
          reinterpret_cast<decltype(CompiledKernel::merge)>(entries[1])};
}

}  // namespace omniarray::sdk::host
