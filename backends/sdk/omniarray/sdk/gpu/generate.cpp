#include <fmt/core.h>

#include <functional>
#include <omniarray/sdk/gpu/emitter.hpp>
#include <omniarray/sdk/gpu/generate.hpp>
#include <omniarray/sdk/gpu/skeleton.hpp>
#include <omniarray/sdk/scalar_source.hpp>
#include <set>

#include "embedded/common.h.hpp"
#include "embedded/division.h.hpp"
#include "embedded/fixed_point.h.hpp"
#include "embedded/keyed_atomic.h.hpp"
#include "embedded/keyed_items.h.hpp"
#include "embedded/keyed_tables.h.hpp"
#include "embedded/map.h.hpp"
#include "embedded/reduce.h.hpp"
#include "embedded/scan.h.hpp"
#include "embedded/tile.h.hpp"
#include "embedded/totals.h.hpp"

namespace omniarray::sdk::gpu {
namespace {

constexpr std::array<std::string_view, 5> schedule_names{"map", "reduce", "scan", "keyed_tables",
                                                         "keyed_atomic"};

class Generator {
 public:
  Generator(const Analysis& analysis, const Arguments& arguments, const Variant& variant)
      : analysis_(analysis), program_(analysis.program), arguments_(arguments), variant_(variant) {}

  [[nodiscard]] std::string source() const { return preamble() + kernel(); }

 private:
  /// Writes what to do for some iterations: a whole tile, or else iteration `n` of one.
  using Body = std::function<void(const std::vector<Point>& points, bool whole)>;

  [[nodiscard]] Emitter emitter() const { return {analysis_, arguments_, variant_}; }

  [[nodiscard]] std::string preamble() const {
#define OA_X(name) "oa_phase_" #name ", "
    const Holes holes{
        {"index", variant_.narrow ? "oa_i32" : "oa_i64"},
        {"group_size", std::to_string(group_size(analysis_.tuning, variant_.schedule))},
        {"tile_size", std::to_string(variant_.tile.size())},
        {"phases", OA_PHASES(OA_X)},
        {"arguments", arguments_.type_source()},
        {"slots", arguments_.slots_source()}};
#undef OA_X
    std::string text = bodies_source(program_) + fill_holes(embedded::common_h, holes);
    if (!analysis_.divisors.empty()) text += embedded::division_h;
    std::set<std::string> totals;
    for (const oa_instruction& instruction : program_.instructions) {
      const int opcode = instruction.opcode;
      if (opcode == OA_OP_REDUCE || opcode == OA_OP_SCAN || opcode == OA_OP_KEYED) {
        totals.insert(total_definition(instruction));
      }
    }
    if (!totals.empty()) text += embedded::totals_h;
    for (const std::string& total : totals) text += total;
    if (analysis_.user_total != OA_NONE) {
      text += fmt::format("OA_REQUIRE_SIZE(oa_user_total, {})\n",
                          analysis_.bytes(analysis_.user_total));
    }
    return text;
  }

  static std::string total_definition(const oa_instruction& instruction) {
    const int combiner = instruction.combiner;
    const bool compensated = combiner == OA_COMBINE_SUM && instruction.dtype == OA_FLOAT32;
    const std::string_view kind = abi::has_position(combiner) ? "RANKED"
                                  : compensated               ? "COMPENSATED"
                                                              : "PLAIN";
    return fmt::format("OA_{}_TOTAL({}, {}, {}, {})\n", kind, total_name(instruction),
                       type_name(instruction.dtype),
                       identity_expression(combiner, instruction.dtype),
                       combine_expression(combiner, instruction.dtype, "earlier", "later"));
  }

  [[nodiscard]] std::string kernel() const {
    Holes holes{{"names", arguments_.names_source()}};
    switch (variant_.schedule) {
      case Schedule::map:
        return map(holes);
      case Schedule::reduce:
        return reduce(holes);
      case Schedule::scan:
        return scan(holes);
      default:
        return keyed(holes);
    }
  }

  /// Declares `<prefix><axis>`, the first position of the tile whose number is `number`.
  [[nodiscard]] std::string locate(int loop, const Tile& tile, std::string_view number,
                                   char prefix) const {
    std::string rest = fmt::format("({} >> {})", number, ceil_log2(tile.outer.spacing));
    std::string text;
    const int first = program_.loops[loop].first_axis;
    for (int axis = analysis_.last_axis(loop); axis >= first; --axis) {
      const AxisTile along = tile.along(axis);
      std::string digit = rest;
      if (axis > first) {
        const std::string radix = fmt::format("((e{} + {}) / {} * {})", axis, along.span() - 1,
                                              along.span(), tile.tiles_per_span(axis));
        const std::string divider = arguments_.divider_source(axis);
        text += fmt::format("const oa_index q{} = {};\n", axis,
                            divider.empty()
                                ? fmt::format("{} / {}", rest, radix)
                                : fmt::format("oa_quotient({}, {}, {})", rest, radix, divider));
        digit = fmt::format("{} - q{} * {}", rest, axis, radix);
        rest = fmt::format("q{}", axis);
      }
      if (axis == tile.outer.axis) {
        digit = fmt::format("({0}) * {1} + ({2} & ({1} - 1))", digit, along.spacing, number);
      }
      text += fmt::format("const oa_index {}{} = oa_origin({}, {}, {}, {});\n", prefix, axis, digit,
                          along.width, along.repeats, along.spacing);
    }
    return text;
  }

  /// Code that runs `body` on the tile whose number is in the variable `tile`.
  [[nodiscard]] std::string for_tile(Emitter& emitter, const Body& body) const {
    const int loop = tiled_loop(program_, variant_.schedule);
    const Tile& tile = variant_.tile;
    const auto text_for = [&](const Tile& part, bool whole) {
      emitter.open();
      body(emitter.enter(loop, part), whole);
      return emitter.close();
    };
    std::vector<Holes> axes;
    for (int axis = program_.loops[loop].first_axis; axis <= analysis_.last_axis(loop); ++axis) {
      const AxisTile along = tile.along(axis);
      const int below = axis == tile.outer.axis ? tile.inner.size() : 1;
      axes.push_back({{"axis", std::to_string(axis)},
                      {"tiled", along.span() > 1 ? "1" : "0"},
                      {"reach", std::to_string(along.offset(along.size() - 1))},
                      {"offset", fmt::format("oa_offset(n / {} % {}, {}, {})", below, along.size(),
                                             along.width, along.spacing)}});
    }
    return fill_holes(
        embedded::tile_h,
        {{"locate", locate(loop, tile, "tile", 'o')},
         {"whole", text_for(tile, true)},
         {"single", tile.size() > 1 ? text_for({}, false) : ""},
         // A scan's items stay in registers only if their numbers are constants.
         {"unroll", variant_.schedule == Schedule::scan ? "OA_UNROLLED" : "OA_ROLLED"}},
        axes);
  }

  [[nodiscard]] Holes holes_of(int value) const {
    return {{"n", std::to_string(value)},
            {"T", type_name(program_[value].dtype)},
            {"Total", total_name(program_[value])}};
  }

  [[nodiscard]] std::string map(Holes& holes) const {
    Emitter body = emitter();
    holes["tile"] = for_tile(body, [&](const std::vector<Point>& points, bool) {
      body.run_effects(0, points);
      body.store(0);
    });
    holes["invariants"] = body.close();
    return fill_holes(embedded::map_h, holes);
  }

  [[nodiscard]] std::string reduce(Holes& holes) const {
    const std::vector<int> reductions = program_.find(OA_OP_REDUCE, program_.main_loop);
    const auto total = [](int value) { return fmt::format("total{}", value); };
    Emitter body = emitter();
    body.enter(0);
    holes["locate_row"] = locate(0, {}, "row", 'p');
    holes["tile"] = for_tile(body, [&](const std::vector<Point>& points, bool) {
      body.run_effects(program_.main_loop, points);
      for (const int value : reductions) body.accumulate(value, points, total(value), false);
    });
    holes["prologue"] = body.close();

    Emitter epilogue = emitter();
    const Point row = epilogue.enter(0).front();
    std::vector<Holes> each;
    for (const int value : reductions) {
      epilogue.bind_total(value, row, total(value));
      each.push_back(holes_of(value));
      each.back()["ordinal"] = std::to_string(each.size() - 1);
    }
    epilogue.run_effects(0, {&row, 1});
    epilogue.store(0);
    holes["total_words"] = std::to_string(total_bytes(analysis_) / 8);
    holes["epilogue"] = epilogue.close();
    return fill_holes(embedded::reduce_h, holes, each);
  }

  [[nodiscard]] std::string scan(Holes& holes) const {
    const int value = program_.find(OA_OP_SCAN, program_.main_loop).front();
    const auto item = [](std::size_t n, bool whole) {
      return whole ? fmt::format("items[{}]", n) : "items[n]";
    };
    holes.merge(holes_of(value));
    holes["batch"] = std::to_string(value == analysis_.user_total ? scan_batch(analysis_) : 0);
    holes["exclusive"] =
        value == analysis_.user_total && program_[value].index == OA_EXCLUSIVE ? "1" : "0";
    Emitter body = emitter();
    body.enter(0);
    holes["locate_row"] = locate(0, {}, "row", 'p');
    holes["read_tile"] = for_tile(body, [&](const std::vector<Point>& points, bool whole) {
      body.run_effects(program_.main_loop, points, 0, value);
      for (std::size_t n = 0; n < points.size(); ++n) {
        body.write(fmt::format("{} = {};", item(n, whole),
                               body.value(program_[value].operands[0], points[n])));
      }
    });
    holes["write_tile"] = for_tile(body, [&](const std::vector<Point>& points, bool whole) {
      for (std::size_t n = 0; n < points.size(); ++n) body.bind(value, points[n], item(n, whole));
      body.run_effects(program_.main_loop, points, value);
      body.store(program_.main_loop);
    });
    holes["prologue"] = body.close();
    return fill_holes(embedded::scan_h, holes);
  }

  [[nodiscard]] Holes output_holes(const KeyedOutput& output) const {
    const oa_instruction& instruction = program_[output.value];
    Emitter body = emitter();
    body.write(fmt::format("const oa_index p{} = first_item + slot;", analysis_.last_axis(0)));
    Point point = body.enter(0).front();
    body.bind(analysis_.key(), point, "((oa_i64)item.key)");
    for (const int value : analysis_.handed_over) {
      body.bind(value, point, fmt::format("item.value{}", value));
    }
    Holes holes = holes_of(output.value);
    holes["columns"] = "1";
    if (output.column_axis != OA_NONE) {
      holes["columns"] = fmt::format("e{}", output.column_axis);
      body.write(fmt::format("const oa_index p{} = column;", output.column_axis));
      point = body.enter(program_.loop_of[output.value]).front();
    }
    holes["value"] = body.value(instruction.operands[1], point);
    holes["compute"] = body.close();
    holes["output"] = fmt::format("m{}", instruction.index);
    holes["S"] = abi::types[instruction.dtype].suffix;
    holes["is_float"] = abi::is_float(instruction.dtype) ? "1" : "0";
    return holes;
  }

  [[nodiscard]] std::string keyed(Holes& holes) const {
    Emitter body = emitter();
    const int axis = analysis_.last_axis(0);
    holes["items"] = fmt::format("e{}", axis);
    holes["tile"] = for_tile(body, [&](const std::vector<Point>& points, bool) {
      for (const Point& point : points) {
        const std::string item = fmt::format("items[p{} - first_item + {}]", axis, point[axis]);
        body.write(fmt::format("{}.key = (oa_index){};", item, body.value(analysis_.key(), point)));
        for (const int value : analysis_.handed_over) {
          body.write(fmt::format("{}.value{} = {};", item, value, body.value(value, point)));
        }
      }
    });
    holes["invariants"] = body.close();
    const Tuning& tuning = analysis_.tuning;
    const int copies = variant_.copies;
    const std::int64_t run =
        copies > 0 ? tuning.keyed_group_size * variant_.tile.size() / copies : 1;
    holes["copies"] = copies > 0 ? std::to_string(copies) : "(int)a.copies";
    holes["run"] = std::to_string(power_within(run, tuning.keyed_run));

    std::vector<Holes> fields;
    fields.reserve(analysis_.handed_over.size());
    for (const int value : analysis_.handed_over) {
      fields.push_back({{"n", std::to_string(value)}, {"T", type_name(program_[value].dtype)}});
    }
    std::vector<Holes> outputs;
    outputs.reserve(analysis_.outputs.size());
    for (const KeyedOutput& output : analysis_.outputs) outputs.push_back(output_holes(output));
    const std::string items = fill_holes(embedded::keyed_items_h, {}, fields);
    if (variant_.schedule == Schedule::keyed_tables) {
      return items + fill_holes(embedded::keyed_tables_h, holes, outputs);
    }
    return items + std::string(embedded::fixed_point_h) +
           fill_holes(embedded::keyed_atomic_h, holes, outputs);
  }

  const Analysis& analysis_;
  const Program& program_;
  const Arguments& arguments_;
  const Variant& variant_;
};

}  // namespace

Source generate(const Analysis& analysis, const Arguments& arguments, const Variant& variant,
                oa_dialect dialect) {
  // The user's text comes first, out of reach of our macros. Our names at file scope start with
  // `oa_`, and the others only hide the user's.
  const bool has_calls = analysis.program.has_calls();
  const std::string user =
      has_calls ? user_source(analysis.program, dialect == OA_DIALECT_CPP) : "";
  return {.name = fmt::format("{}:{}", analysis.program.name,
                              schedule_names.at(static_cast<std::size_t>(variant.schedule))),
          .text = user + Generator(analysis, arguments, variant).source(),
          .group_size = group_size(analysis.tuning, variant.schedule),
          .has_user_code = has_calls};
}

}  // namespace omniarray::sdk::gpu
