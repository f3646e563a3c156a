// The emitter's scopes, scalar values and memory accesses.
#include <fmt/core.h>

#include <omniarray/sdk/gpu/emitter.hpp>
#include <omniarray/sdk/scalar_source.hpp>

namespace omniarray::sdk::gpu {
namespace {

std::string_view suffix(const oa_instruction& instruction) {
  return abi::types[instruction.dtype].suffix;
}

}  // namespace

Emitter::Emitter(const Analysis& analysis, const Arguments& arguments, const Variant& variant)
    : analysis_(analysis),
      program_(analysis.program),
      arguments_(arguments),
      variant_(variant),
      scopes_(1),
      levels_(program_.loops.size()) {}

std::string Emitter::close() {
  std::string text = std::move(scopes_.back().text);
  scopes_.pop_back();
  return text;
}

void Emitter::write(std::string_view statement) {
  scopes_.back().text += fmt::format("{}\n", statement);
}

std::string Emitter::declare(std::string_view type, std::string_view expression,
                             std::size_t depth) {
  std::string name = fmt::format("v{}", names_++);
  scopes_[depth].text += fmt::format("const {} {} = {};\n", type, name, expression);
  return name;
}

std::vector<Point> Emitter::enter(int loop, const Tile& tile) {
  const oa_loop& axes = program_.loops[loop];
  for (int axis = axes.first_axis; axis < axes.first_axis + axes.axis_count; ++axis) {
    runs_[axis] = tile.along(axis).width;
    axis_depths_[axis] = depth();
  }
  std::vector<Point> points;
  const std::vector<Point> origin{Point(program_.axis_count())};
  for (Point point : loop == 0 ? origin : levels_[axes.parent].points) {
    for (int n = 0; n < tile.size(); ++n) {
      const int outer = n / tile.inner.size();
      if (tile.outer.axis != OA_NONE) point[tile.outer.axis] = tile.outer.offset(outer);
      if (tile.inner.axis != OA_NONE) {
        point[tile.inner.axis] = tile.inner.offset(n % tile.inner.size());
      }
      points.push_back(point);
    }
  }
  levels_[loop] = {points, depth()};
  return points;
}

Emitter::Key Emitter::key_of(int value, const Point& point) const {
  Key key{value, point};
  for (int axis = 0; axis < program_.axis_count(); ++axis) {
    if ((program_.varies[value] & axis_bit(axis)) == 0) key.second[axis] = 0;
  }
  return key;
}

std::size_t Emitter::depth_of(int value) const {
  std::size_t deepest = 0;
  for (int axis = 0; axis < program_.axis_count(); ++axis) {
    if ((program_.varies[value] & ~constant_axes_ & axis_bit(axis)) != 0) {
      deepest = std::max(deepest, axis_depths_[axis]);
    }
  }
  return deepest;
}

Emitter::Named Emitter::lookup(const Key& key) const {
  for (std::size_t level = scopes_.size(); level-- > 0;) {
    const auto found = scopes_[level].known.find(key);
    if (found != scopes_[level].known.end()) return {found->second, level};
  }
  return {};
}

void Emitter::bind(int value, const Point& point, std::string text) {
  scopes_.back().known[key_of(value, point)] = std::move(text);
}

std::string Emitter::value(int value, const Point& point) { return find(value, point).text; }

Emitter::Named Emitter::find(int value, const Point& point) {
  const Key key = key_of(value, point);
  if (Named known = lookup(key); !known.text.empty()) return known;
  const oa_instruction& instruction = program_[value];
  if (instruction.opcode == OA_OP_REDUCE || instruction.opcode == OA_OP_POSITION) {
    const bool is_reduce = instruction.opcode == OA_OP_REDUCE;
    run_loop(program_.loop_of[is_reduce ? value : instruction.operands[0]]);
    return lookup(key);
  }
  Named named = compute(value, point);
  scopes_[named.depth].known[key] = named.text;
  return named;
}

Emitter::Named Emitter::compute(int value, const Point& point) {
  const oa_instruction& instruction = program_[value];
  std::size_t level = depth_of(value);
  const auto operand = [&](int source) {
    Named named = find(source, point);
    level = std::max(level, named.depth);
    return std::move(named.text);
  };
  const int access = instruction.index;
  std::string expression;
  switch (instruction.opcode) {
    case OA_OP_SCALAR:
      expression = abi::is_float(instruction.dtype)
                       ? fmt::format("OA_FROM_BITS_{}", suffix(instruction))
                       : fmt::format("({})", type_name(instruction.dtype));
      expression += fmt::format("({})", arguments_.scalar_source(instruction.index));
      break;
    case OA_OP_INDEX:
      expression = address(access, point);
      break;
    case OA_OP_LOAD:
      expression =
          instruction.operands[0] == OA_NONE
              ? load(value, point)
              : fmt::format("({})[{}]", address(access, point), operand(instruction.operands[0]));
      break;
    case OA_OP_CALL:
      expression = call_expression(program_, value, operand,
                                   [&](int pointer) { return address(pointer, point); });
      break;
    case OA_OP_CHECK_INDEX:
      expression = operand(instruction.operands[0]);
      expression = fmt::format("oa_check_index({}, {}, {})", expression,
                               operand(instruction.operands[1]), address(access, point));
      break;
    case OA_OP_FLOOR_DIVIDE:
    case OA_OP_REMAINDER:
      if (const std::string reciprocal = arguments_.reciprocal_source(instruction.operands[1]);
          variant_.reciprocals && !reciprocal.empty()) {
        const abi::TypeRow& type = abi::types[instruction.dtype];
        expression = operand(instruction.operands[0]);
        expression = fmt::format("({})oa_divide_{}{}({}, {}, {}).{}", type_name(instruction.dtype),
                                 type.suffix.front(), type.bytes == 8 ? 64 : 32, expression,
                                 operand(instruction.operands[1]), reciprocal,
                                 instruction.opcode == OA_OP_REMAINDER ? "rest" : "quotient");
        break;
      }
      [[fallthrough]];
    default:
      expression = scalar_expression(program_, value, operand);
  }
  return {declare(type_name(instruction.dtype), expression, level), level};
}

// The constant part comes last and alone, so that it can become an instruction's immediate.
std::string Emitter::address(int access, const Point& point) const {
  std::string variable = "0";
  std::int64_t constant = 0;
  for (int axis = 0; axis < program_.axis_count(); ++axis) {
    const std::int64_t stride = program_.stride(access, axis);
    if (stride == 0) continue;
    const std::string step =
        stride == OA_DYNAMIC ? fmt::format("s{}_{}", access, axis) : std::to_string(stride);
    if ((constant_axes_ & axis_bit(axis)) == 0) variable += fmt::format(" + p{} * {}", axis, step);
    if (stride != OA_DYNAMIC) {
      constant += point[axis] * stride;
    } else if (point[axis] != 0) {
      variable += fmt::format(" + {} * {}", point[axis], step);
    }
  }
  return fmt::format("m{} + ({}) + {}", access, variable, constant);
}

Pack Emitter::usable_pack(int value) const {
  return variant_.aligned ? pack_of(analysis_, value, runs_) : Pack{};
}

std::string Emitter::load(int value, const Point& point) {
  const oa_instruction& instruction = program_[value];
  const Pack pack = usable_pack(value);
  if (pack.width == 1) return fmt::format("*({})", address(instruction.index, point));

  Key key{~value, key_of(value, point).second};
  const int lane = point[pack.axis] % pack.width;
  key.second[pack.axis] -= lane;
  std::string name = lookup(key).text;
  if (name.empty()) {
    const std::string shape = fmt::format("{}, {}", suffix(instruction), pack.width);
    name = declare(fmt::format("OA_PACK({})", shape),
                   fmt::format("OA_LOAD({}, {})", shape, address(instruction.index, key.second)),
                   depth_of(value));
    scopes_[depth_of(value)].known[key] = name;
  }
  return fmt::format("OA_LANE({}, {:x})", name, lane);
}

// A value is only written once for a position, so it does not matter if something else needs it.
void Emitter::run_effects(int loop, std::span<const Point> points, int first, int last) {
  for (const int call : program_.find(OA_OP_CALL, loop)) {
    if (call < first || call >= last || !program_.has_effects(call)) continue;
    for (const Point& point : points) find(call, point);
  }
}

std::string Emitter::indexed_store(int store, const Point& point) {
  const oa_instruction& instruction = program_[store];
  const auto [stored, offset, condition] = instruction.operands;
  const std::string guard =
      condition == OA_NONE ? "" : fmt::format("if ({}) ", value(condition, point));
  const std::string target =
      fmt::format("{} + {}", address(instruction.index, point), value(offset, point));
  return instruction.combiner == OA_STORE_GREATEST
             ? fmt::format("{}OA_ATOMIC_MAX({}, {});\n", guard, target, value(stored, point))
             : fmt::format("{}*({}) = {};\n", guard, target, value(stored, point));
}

void Emitter::store(int loop) {
  std::string statements;
  for (const int store : program_.find(OA_OP_STORE, loop)) {
    const oa_instruction& instruction = program_[store];
    const Pack pack = usable_pack(store);
    for (const Point& point : levels_[loop].points) {
      const std::string target = address(instruction.index, point);
      if (program_.offset_of(store) != OA_NONE) {
        statements += indexed_store(store, point);
      } else if (pack.width == 1) {
        statements += fmt::format("*({}) = {};\n", target, value(instruction.operands[0], point));
      } else if (point[pack.axis] % pack.width == 0) {
        const std::string shape = fmt::format("{}, {}", suffix(instruction), pack.width);
        statements += fmt::format("{{\nOA_PACK({}) pack;\n", shape);
        Point next = point;
        for (int lane = 0; lane < pack.width; ++lane, ++next[pack.axis]) {
          statements += fmt::format("OA_LANE(pack, {:x}) = {};\n", lane,
                                    value(instruction.operands[0], next));
        }
        statements += fmt::format("OA_STORE({}, {}, pack);\n}}\n", shape, target);
      }
    }
  }
  write(statements);
}

}  // namespace omniarray::sdk::gpu
