// The writer's arguments, loops and totals.
#include <fmt/core.h>

#include <omniarray/sdk/host/writer.hpp>
#include <omniarray/sdk/scalar_source.hpp>

namespace omniarray::sdk::host {
namespace {

/// Fixed loops up to this long are unrolled.
constexpr std::int64_t max_unrolled = 4;

}  // namespace

using fmt::format;

void Writer::declare_arguments() {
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
    line(
        format("const {0} v{1} = scalar<{0}>(t, {2});", type(value), value, program_[value].index));
  }
  std::string offset = "0";
  for (const int value : schedule_.panels) {
    line(format("{0}* const panel{1} = ({0}*)(t->scratch + {2});", type(value), value, offset));
    const int axis = steps_[value].panel_axis;
    offset += format(" + {} * W * 8",
                     axis == lanes_.row_axis ? format("{}", max_rows) : format("e{}", axis));
  }
}

void Writer::open_axes(int loop) {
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

std::string Writer::first_column(int axis) const {
  return axis == lanes_.row_axis ? format("t->begin[{}]", axis) : "0";
}

void Writer::start_block() {
  line(format("const int n = end{0} - i{0} < W ? end{0} - i{0} : W;", lanes_.axis));
  for (const int value : schedule_.panels) {
    const int axis = steps_[value].panel_axis;
    line(format("p[{0}].pack(panel{0}, {1} + {5}, {2}, {3}, t->end[{4}] - {5}, n, W);", value,
                address(value, axis), stride(value, lanes_.axis), stride(value, axis), axis,
                first_column(axis)));
  }
}

void Writer::close_axes(int loop) {
  end_segment();
  line(std::string(schedule_.loops[loop].axes.size(), '}'));
}

void Writer::exchange(bool saves) {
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

void Writer::begin_loop(int loop) {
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

void Writer::end_loop(int loop) {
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

}  // namespace omniarray::sdk::host
