// The emitter's reductions, and the inner loops that one thread runs for all its rows at once.
#include <fmt/core.h>

#include <omniarray/sdk/gpu/emitter.hpp>
#include <omniarray/sdk/scalar_source.hpp>

namespace omniarray::sdk::gpu {

namespace {
constexpr int max_overlap = 4;
// What a large block leaves over goes in blocks that are this many times smaller.
constexpr int block_ratio = 8;
}  // namespace

std::string total_name(const oa_instruction& instruction) {
  if (instruction.combiner == OA_COMBINE_USER) return "oa_user_total";
  return fmt::format("oa_{}_of_{}", abi::combiner_names.at(instruction.combiner),
                     abi::types[instruction.dtype].suffix);
}

std::string Emitter::position(int loop, const Point& point) const {
  std::string text = "0";
  for (int axis = program_.loops[loop].first_axis; axis <= analysis_.last_axis(loop); ++axis) {
    text = (constant_axes_ & axis_bit(axis)) != 0
               ? std::to_string(point[axis])
               : fmt::format("({0}) * e{1} + p{1} + {2}", text, axis, point[axis]);
  }
  return text;
}

// Combines a few values without compensation.
std::string Emitter::fold(int reduce, std::span<const Point> points) {
  const oa_instruction& instruction = program_[reduce];
  const oa_instruction& operand = program_[instruction.operands[0]];
  const bool fused = instruction.combiner == OA_COMBINE_SUM && abi::is_float(instruction.dtype) &&
                     operand.opcode == OA_OP_MULTIPLY &&
                     program_.use_count[instruction.operands[0]] == 1;
  std::string result = identity_expression(instruction.combiner, instruction.dtype);
  if (instruction.combiner == OA_COMBINE_USER) {
    result = value(instruction.operands[0], points.front());
    points = points.subspan(1);
  }
  for (const Point& point : points) {
    const std::string first = value(fused ? operand.operands[0] : instruction.operands[0], point);
    const std::string combined =
        fused ? fmt::format("OA_FMA({}, {}, {}, {})", abi::types[instruction.dtype].suffix, first,
                            value(operand.operands[1], point), result)
              : combine_expression(instruction.combiner, instruction.dtype, result, first);
    result = declare(type_name(instruction.dtype), combined, depth());
  }
  return result;
}

void Emitter::accumulate(int reduce, std::span<const Point> points, const std::string& total,
                         bool in_order) {
  const oa_instruction& instruction = program_[reduce];
  const std::string name = total_name(instruction);
  if (!abi::has_position(instruction.combiner)) {
    return write(fmt::format("{0} = {1}_add({0}, {2});", total, name, fold(reduce, points)));
  }
  for (const Point& point : points) {
    write(fmt::format("{0} = {1}_{2}({0}, {3}, {4});", total, name, in_order ? "append" : "offer",
                      value(instruction.operands[0], point),
                      position(program_.loop_of[reduce], point)));
  }
}

void Emitter::bind_total(int reduce, const Point& point, const std::string& total) {
  bind(reduce, point, fmt::format("{}_value({})", total_name(program_[reduce]), total));
  for (int value = reduce; value < program_.size(); ++value) {
    if (program_[value].opcode == OA_OP_POSITION && program_[value].operands[0] == reduce) {
      bind(value, point, fmt::format("((oa_i64){}.position)", total));
    }
  }
}

// A later sibling may be the first to need a loop's result, so the scopes that lie inside the
// parent are set aside meanwhile.
void Emitter::run_loop(int loop) {
  const std::size_t kept = levels_[program_.loops[loop].parent].depth + 1;
  const auto first_aside = scopes_.begin() + static_cast<std::ptrdiff_t>(kept);
  std::vector<Scope> aside(std::make_move_iterator(first_aside),
                           std::make_move_iterator(scopes_.end()));
  scopes_.resize(kept);
  if (analysis_.loops[loop].unrolled) {
    run_unrolled(loop);
  } else {
    run_rolled(loop);
  }
  std::ranges::move(aside, std::back_inserter(scopes_));
}

void Emitter::run_unrolled(int loop) {
  const int axis = analysis_.last_axis(loop);
  const int extent = analysis_.loops[loop].block;
  constant_axes_ |= axis_bit(axis);
  const std::vector<Point> points = enter(loop, {{axis, extent}});
  run_effects(loop, points);
  for (const int reduce : program_.find(OA_OP_REDUCE, loop)) {
    for (std::size_t first = 0; first < points.size(); first += extent) {
      const std::span<const Point> row = std::span(points).subspan(first, extent);
      if (!lookup(key_of(reduce, row[0])).text.empty()) continue;
      if (!abi::has_position(program_[reduce].combiner)) {
        bind(reduce, row[0], fold(reduce, row));
        continue;
      }
      const std::string total = fmt::format("v{}", names_++);
      write(fmt::format("{0} {1} = {0}_first();", total_name(program_[reduce]), total));
      accumulate(reduce, row, total, true);
      bind_total(reduce, row[0], total);
    }
  }
}

void Emitter::run_rolled(int loop) {
  struct Running {
    std::size_t row;
    std::string total;
  };
  const std::vector<Point> rows = levels_[program_.loops[loop].parent].points;
  std::map<Key, Running> totals;
  for (const int reduce : program_.find(OA_OP_REDUCE, loop)) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string total = fmt::format("v{}", names_++);
      if (!totals.try_emplace(key_of(reduce, rows[row]), Running{row, total}).second) continue;
      write(fmt::format("{0} {1} = {0}_{2}();", total_name(program_[reduce]), total,
                        abi::has_position(program_[reduce].combiner) ? "first" : "start"));
    }
  }
  const int axis = analysis_.last_axis(loop);
  const auto steps_of = [&](int width) {
    open();
    const std::vector<Point> points = enter(loop, {{axis, width}});
    run_effects(loop, points);
    for (const auto& [key, running] : totals) {
      accumulate(key.first, std::span(points).subspan(running.row * width, width), running.total,
                 true);
    }
    return fmt::format("for (; p{0} + {1} <= e{0}; p{0} += {1}) {{\n{2}}}\n", axis, width, close());
  };
  const int block = variant_.blocked ? analysis_.loops[loop].block : 1;
  // Where iterations are not blocked, unrolling a few lets one's loads overlap another's work.
  const std::int64_t size = analysis_.loops[loop].statements * std::ssize(rows);
  const int overlap = variant_.blocked && block == 1 ? max_overlap : 1;
  std::string blocks;
  for (int width = block; width > 1; width /= block_ratio)
    blocks += "OA_ROLLED\n" + steps_of(width);
  write(fmt::format("{{\noa_index p{} = 0;\n{}_Pragma(\"unroll {}\")\n{}}}", axis, blocks,
                    power_within(analysis_.tuning.max_statements / size, overlap), steps_of(1)));
  for (const auto& [key, running] : totals) bind_total(key.first, rows[running.row], running.total);
}

}  // namespace omniarray::sdk::gpu
