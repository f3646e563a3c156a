// The writer's text for each kind of instruction.
#include <fmt/core.h>

#include <omniarray/sdk/host/writer.hpp>
#include <omniarray/sdk/scalar_source.hpp>

namespace omniarray::sdk::host {

using fmt::format;

void Writer::define(int value, const std::string& expression) {
  statement(value, format("const {} v{} = {};", type(value), value, expression));
  if (!steps_[value].is_vector || !is_kept_[value]) return;
  line(meets_user_scan(value) ? format("Planes<W> b{};", value)
                              : format("LANES({}, b{});", type(value), value));
  statement(value, format("b{0}[l] = v{0};", value));
}

void Writer::write_inline(int value) {
  const oa_instruction& instruction = program_[value];
  const bool is_vector = steps_[value].is_vector;
  switch (instruction.opcode) {
    case OA_OP_SCALAR:
      return;
    case OA_OP_INDEX:
      line(format("const oa_long first{} = t->offsets[{}] + {};", value, instruction.index,
                  element(value)));
      return define(value, format("first{}", value) +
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
      return define(
          value, scalar_expression(program_, value, [&](int input) { return name(input, value); }));
  }
}

void Writer::write_block_load(int value) {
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

// The first pass of a scan that is cut into chunks only wants the totals.
std::string Writer::store_guard() const {
  return program_.kind == OA_PROGRAM_SCAN ? "if (t->phase != OA_PHASE_PARTIAL) " : "";
}

void Writer::write_store(int value) {
  const std::string stored = name(program_[value].operands[0], value);
  const std::string guard = store_guard();
  if (!steps_[value].is_vector) {
    after_text_ += format("{}*{} = {};\n", guard, address(value), stored);
    return;
  }
  const std::string place = format("{}, {}, n", address(value), stride(value, lanes_.axis));
  line(format("LANES({1}, staged{0}); {1}* b{0} = staged{0}; {2}b{0} = begin_write(t, b{0}, {3});",
              value, type(value), guard, place));
  statement(value, format("b{}[l] = {};", value, stored));
  after_text_ += format("{1}end_write(t, p[{0}], b{0}, {2});\n", value, guard, place);
}

void Writer::write_accumulation(int value) {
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
    return statement(value, format("{0} = OA_MATH(fma, {1})({2}, {3}, {0});", sum,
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

std::string Writer::block_input(int value, int n) {
  const int input = steps_[value].inputs.at(n);
  if (input == OA_NONE) return "nullptr";
  if (steps_[input].is_vector) return format("b{}", input);
  if (!steps_[value].is_blockwise) return format("&v{}", input);
  line(format("LANES({2}, spread{0}_{1}); EACH_LANE spread{0}_{1}[l] = v{3};", value, n,
              type(input), input));
  return format("spread{}_{}", value, n);
}

void Writer::write_call(int value) {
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
  if (opcode == OA_OP_STORE) {
    const std::string conditions = block_input(value, 2);
    return line(format("{}p[{}].put({}, {}, {}, {}, {}, {});", store_guard(), value, address(value),
                       stride(value, lanes_.axis), a, b, conditions, real));
  }
  line(format("LANES({}, b{});", type(value), value));
  if (opcode == OA_OP_LOAD) {
    line(format("p[{0}].take(b{0}, {1}, {2}, {3}, {4}, {5});", value, address(value),
                stride(value, lanes_.axis), a, real, all));
  } else if (opcode == OA_OP_CHECK_INDEX) {
    line(format("p[{0}].check(b{0}, {1}, {2}, {3}, {4});", value, a, b, address(value), real));
  } else if (opcode == OA_OP_SCAN) {
    line(format("p[{0}].scan(t{0}, t->phase == OA_PHASE_PARTIAL ? nullptr : b{0}, {1}, n);", value,
                a));
    line("if (t->phase == OA_PHASE_PARTIAL) continue;");
  } else {
    line(format("p[{0}].map(b{0}, {1}, {2}, nullptr, {3});", value, a, b, all));
  }
  if (!is_vector) line(format("const {1} v{0} = b{0}[0];", value, type(value)));
}

void Writer::write_user_scan(int value) {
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

void Writer::write_row_sum(int keyed) {
  end_segment();
  const int load = program_[keyed].operands[1];
  const int axis = program_.loops[program_.loop_of[keyed]].first_axis;
  line(format("p[{0}].keyed({1}, {2}, {3}, {4}, e{5}, e{5}, n);", keyed, address(keyed, axis),
              block_input(keyed, 0), address(load, axis), stride(load, lanes_.axis), axis));
}

void Writer::write_row_copy(int store) {
  end_segment();
  const int load = steps_[store].copied_load;
  line(format("const oa_long i{0} = t->begin[{0}];", lanes_.copied_axis));
  line(format("p[{0}].copy_rows({1}, {2}, {3}, {4}, {5}, {6}, t->end[{7}] - i{7}, n);", store,
              address(store), stride(store, lanes_.axis), block_input(store, 1), address(load),
              stride(load, lanes_.axis), block_input(store, 0), lanes_.copied_axis));
}

}  // namespace omniarray::sdk::host
