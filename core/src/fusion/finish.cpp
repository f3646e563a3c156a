// Turns a Draft into a program and its launch tables.
#include <algorithm>
#include <numeric>
#include <omniarray/abi/tables.hpp>

#include "fusion/draft.hpp"

namespace omniarray::detail {
namespace {

/// An innermost loop up to this long gets its extent compiled in, if it is entered often enough to
/// be worth a kernel of its own.
constexpr std::int64_t max_fixed_extent = 32;
constexpr std::int64_t min_entries_to_fix = 1024;

bool is_indexed_store(const oa_instruction& instruction) {
  return instruction.opcode == OA_OP_STORE && instruction.operands[1] != OA_NONE;
}

/// Lists the steps so that each follows its operands, and each loop's are together. The draft's
/// calls are renumbered to match.
class Ordering {
 public:
  explicit Ordering(Draft& draft)
      : draft_(draft),
        bodies_(draft.loops.size()),
        is_placed_(draft.steps.size()),
        renumbered_(draft.steps.size()) {}

  std::vector<oa_instruction> run() {
    // All loads come before the first store, which may overwrite what they read.
    for (const Draft::Step& step : draft_.steps) {
      // A scan goes before the values that it finds places for, which its first pass can then skip.
      if (is_indexed_store(step.instruction) && draft_.kind == OA_PROGRAM_SCAN)
        place(step.instruction.operands[1]);
      if (step.is_effect) place_operands(step);
    }
    for (int value = 0; value < std::ssize(draft_.steps); ++value) {
      const Draft::Step& step = draft_.steps[value];
      if (!step.is_effect) continue;
      if (!has_effect(step.loop)) close(step.loop);
      bodies_[step.loop].push_back(value);
    }
    write(0);
    for (UserCode::Call& call : draft_.user.calls) {
      for (std::int32_t& value : call.values) value = renumbered_[value];
    }
    return std::move(instructions_);
  }

 private:
  /// In a body, a step is its own number, and a loop is the complement of its number.
  using Body = std::vector<int>;

  [[nodiscard]] bool has_effect(int loop) const {
    const int last = bodies_[loop].empty() ? -1 : bodies_[loop].back();
    return last >= 0 && draft_.steps[last].is_effect;
  }

  void close(int loop) {
    if (loop != 0) bodies_[draft_.loops[loop].parent].push_back(~loop);
  }

  void place_operands(const Draft::Step& step) {
    for (const int operand : draft_.operands_of(step)) {
      if (operand == OA_NONE || is_placed_[operand]) continue;
      const Draft::Step& needed = draft_.steps[operand];
      if (needed.instruction.opcode != OA_OP_REDUCE) {
        place(operand);
        continue;
      }
      // One result of a loop brings the whole loop.
      for (int value = 0; value < std::ssize(draft_.steps); ++value) {
        const Draft::Step& other = draft_.steps[value];
        if (other.instruction.opcode == OA_OP_REDUCE && other.loop == needed.loop) place(value);
      }
      close(needed.loop);
    }
  }

  void place(int value) {
    place_operands(draft_.steps[value]);
    bodies_[draft_.steps[value].loop].push_back(value);
    is_placed_[value] = true;
  }

  void write(int loop) {
    for (const int item : bodies_[loop]) {
      if (item < 0) {
        instructions_.push_back({OA_OP_LOOP, OA_BOOL, 0, ~item, {OA_NONE, OA_NONE, OA_NONE}});
        write(~item);
        instructions_.push_back({OA_OP_END, OA_BOOL, 0, ~item, {OA_NONE, OA_NONE, OA_NONE}});
        continue;
      }
      oa_instruction instruction = draft_.steps[item].instruction;
      for (std::int32_t& operand : instruction.operands) {
        if (operand != OA_NONE) operand = renumbered_[operand];
      }
      renumbered_[item] = static_cast<int>(instructions_.size());
      instructions_.push_back(instruction);
    }
  }

  Draft& draft_;
  std::vector<Body> bodies_;
  std::vector<bool> is_placed_;
  std::vector<int> renumbered_;
  std::vector<oa_instruction> instructions_;
};

/// One axis, with the stride of each access along it.
struct Axis {
  std::int64_t extent;
  std::vector<std::int64_t> strides;
};

/// The axes of a loop, with neighbours that step as one merged.
std::vector<Axis> simplified_axes(const Draft& draft, int loop) {
  std::vector<Axis> axes;
  for (int n = 0; n < draft.loops[loop].axis_count; ++n) {
    const int axis = draft.loops[loop].first_axis + n;
    axes.push_back({draft.extents[axis], {}});
    for (const auto& access : draft.accesses)
      axes.back().strides.push_back(access.address.stride(axis));
  }
  const bool keeps_position = std::ranges::any_of(draft.steps, [&](const Draft::Step& step) {
    return step.loop == loop && abi::has_position(step.instruction.combiner);
  });
  if (loop != 0 && !keeps_position) {
    std::ranges::stable_sort(axes, std::greater{}, [](const Axis& axis) {
      double distance = 0;
      for (const std::int64_t stride : axis.strides)
        distance += static_cast<double>(std::abs(stride));
      return distance;
    });
  }
  for (auto inner = axes.end() - 1; inner != axes.begin(); --inner) {
    Axis& outer = *(inner - 1);
    const auto follows = [&](std::int64_t big, std::int64_t small) {
      return big == small * inner->extent;
    };
    if (!std::ranges::equal(outer.strides, inner->strides, follows)) continue;
    outer = {outer.extent * inner->extent, inner->strides};
    inner = axes.erase(inner);
  }
  return axes;
}

bool has_fixed_extent(const Draft& draft, int loop) {
  const Draft::Loop& self = draft.loops[loop];
  return loop != 0 && loop != draft.main_loop &&
         draft.extents[self.first_axis] <= max_fixed_extent &&
         draft.loops[self.parent].iterations >= min_entries_to_fix &&
         std::ranges::find(draft.loops, loop, &Draft::Loop::parent) == draft.loops.end();
}

/// The last few distinct operations, outermost first.
std::string name_of(const std::vector<oa_instruction>& instructions) {
  constexpr std::size_t max_words = 5;
  std::vector<std::string> words;
  for (auto step = instructions.rbegin(); step != instructions.rend(); ++step) {
    const std::string combiner(abi::combiner_names.at(step->combiner));
    std::string word;
    if (abi::is_operation(step->opcode)) word = abi::operations.at(step->opcode).name;
    if (step->opcode == OA_OP_REDUCE) word = combiner;
    if (step->opcode == OA_OP_SCAN) word = "cumulative_" + combiner;
    if (step->opcode == OA_OP_KEYED) word = "keyed_" + combiner;
    if (step->opcode == OA_OP_LOAD && step->operands[0] != OA_NONE) word = "take";
    if (is_indexed_store(*step)) word = "put";
    if (!word.empty() && words.size() < max_words && std::ranges::count(words, word) == 0) {
      words.push_back(word);
    }
  }
  std::string name;
  for (const std::string& word : words) name += (name.empty() ? "" : "_") + word;
  return name.empty() ? "copy" : name;
}

}  // namespace

Program finish(Draft draft, Plan& plan) {
  Program program{.kind = draft.kind,
                  .main_loop = draft.main_loop,
                  .scalar_count = static_cast<std::uint32_t>(plan.scalars.size()),
                  .instructions = Ordering(draft).run(),
                  .slots = draft.slots};
  program.name = name_of(program.instructions);
  program.user = std::move(draft.user);

  std::vector<Axis> axes;
  for (int loop = 0; loop < std::ssize(draft.loops); ++loop) {
    const std::vector<Axis> own = simplified_axes(draft, loop);
    program.loops.push_back({draft.loops[loop].parent, static_cast<std::int32_t>(axes.size()),
                             static_cast<std::int32_t>(own.size())});
    for (const Axis& axis : own) {
      axes.push_back(axis);
      plan.extents.push_back(axis.extent);
      program.extents.push_back(has_fixed_extent(draft, loop) ? axis.extent : OA_DYNAMIC);
    }
  }

  for (std::size_t access = 0; access < draft.accesses.size(); ++access) {
    program.access_slots.push_back(draft.accesses[access].slot);
    plan.offsets.push_back(draft.accesses[access].address.offset);
    // Rows of a fixed length that follow one another have a fixed stride too.
    std::int64_t row_length = 1;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes[axis].strides[access] == 1 && program.extents[axis] != OA_DYNAMIC) {
        row_length = axes[axis].extent;
      }
    }
    for (const Axis& axis : axes) {
      const std::int64_t stride = axis.strides[access];
      plan.strides.push_back(stride);
      program.strides.push_back(stride == 0 || stride == 1 || stride == row_length ? stride
                                                                                   : OA_DYNAMIC);
    }
  }
  plan.bindings = std::move(draft.bindings);
  return program;
}

}  // namespace omniarray::detail
