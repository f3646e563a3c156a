#include <algorithm>
#include <cstring>
#include <limits>
#include <omniarray/abi/bodies.hpp>
#include <omniarray/sdk/host/interpreter.hpp>
#include <omniarray/sdk/host/tiling.hpp>
#include <utility>

namespace omniarray::sdk::host {
namespace {

/// A multiple of every lane width, so that each element meets the total that the schedule gives it.
constexpr int block = 256;
/// The extra line keeps registers out of one another's cache sets.
constexpr std::size_t register_bytes = block * 8 + 64;

oa_scalar identity(int combiner, int dtype) {
  return abi::with_dtype(dtype, [&](auto type) {
    using T = abi::Element<decltype(type)::value>;
    using Limits = std::numeric_limits<T>;
    const T highest = dtype == OA_BOOL       ? 1
                      : Limits::has_infinity ? Limits::infinity()
                                             : Limits::max();
    const T lowest = Limits::has_infinity ? static_cast<T>(-highest) : Limits::lowest();
    const std::array<T, 6> starts{0, 1, highest, lowest, highest, lowest};
    oa_scalar bits = 0;
    std::memcpy(&bits, &starts.at(combiner), sizeof(T));
    return bits;
  });
}

/// Where an instruction's values are.
struct Register {
  const void* result;
  char* lanes;  ///< its own block
  char* extra;  ///< its totals, followed by their positions; or its panel
};

std::size_t table_bytes(const Schedule& schedule) {
  return (schedule.steps.size() * sizeof(Register) + 63) / 64 * 64;
}

class Interpreter {
 public:
  Interpreter(const Schedule& schedule, const oa_task& task)
      : schedule_(schedule),
        program_(schedule.program),
        lanes_(schedule.lanes),
        task_(task),
        registers_(reinterpret_cast<Register*>(task.scratch)),
        count_(static_cast<int>(std::min<std::int64_t>(block, task.extents[lanes_.axis]))) {
    char* next = task.scratch + table_bytes(schedule);
    const auto claim = [&](std::size_t bytes) { return std::exchange(next, next + bytes); };
    for (int value = 0; value < program_.size(); ++value) {
      char* lanes = claim(register_bytes);
      registers_[value] = {lanes, lanes, nullptr};
      if (program_[value].opcode != OA_OP_SCALAR) continue;
      task.primitives[value].gather(lanes, task.scalars + program_[value].index, 0, 1, count_);
    }
    for (const LoopSchedule& loop : schedule.loops) {
      for (const int value : loop.totals) registers_[value].extra = claim(2 * register_bytes);
    }
    for (const int value : schedule.panels) {
      registers_[value].extra = claim(panel_columns(schedule, task.extents, value) * block * 8);
    }
    std::fill_n(position_.begin(), program_.axis_count(), 0);
  }

  /// Runs a loop from its axis number `depth` inwards.
  void iterate(int loop, std::size_t depth = 0) {
    const std::vector<int>& axes = schedule_.loops[loop].axes;
    if (depth == axes.size()) return run_body(loop);
    const int axis = axes[depth];
    std::int64_t& position = position_[axis];
    const int outer_count = count_;
    for (position = task_.begin[axis]; position < task_.end[axis];
         position += axis == lanes_.axis ? block : 1) {
      if (axis == lanes_.axis) start_block();
      iterate(loop, depth + 1);
    }
    position = 0;
    count_ = outer_count;
  }

 private:
  [[nodiscard]] std::int64_t stride(int value, int axis) const {
    return task_.strides[program_[value].index * program_.axis_count() + axis];
  }

  [[nodiscard]] std::int64_t element(int value) const {
    std::int64_t number = 0;
    for (int axis = 0; axis < program_.axis_count(); ++axis)
      number += stride(value, axis) * position_[axis];
    return number;
  }

  [[nodiscard]] char* address(int value) const {
    return task_.bases[program_[value].index] +
           element(value) * abi::types[schedule_.steps[value].total_dtype].bytes;
  }

  /// The row-major position in a loop, and its step along the lanes.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> linear(int loop) const {
    std::pair<std::int64_t, std::int64_t> result;
    for (int n = 0; n < program_.loops[loop].axis_count; ++n) {
      const int axis = program_.loops[loop].first_axis + n;
      result = {result.first * task_.extents[axis] + position_[axis],
                axis == lanes_.axis ? 1 : result.second * task_.extents[axis]};
    }
    return result;
  }

  template <class T = void>
  [[nodiscard]] const T* input(int value, int n) const {
    const int operand = schedule_.steps[value].inputs[n];
    return operand == OA_NONE ? nullptr : static_cast<const T*>(registers_[operand].result);
  }

  [[nodiscard]] oa_long* positions(int value) const {
    return reinterpret_cast<oa_long*>(registers_[value].extra + register_bytes);
  }

  [[nodiscard]] int count(int value) const {
    return schedule_.steps[value].is_blockwise ? count_ : 1;
  }

  void start_block() {
    count_ = static_cast<int>(
        std::min<std::int64_t>(block, task_.end[lanes_.axis] - position_[lanes_.axis]));
    for (const int value : schedule_.panels) {
      const int axis = schedule_.steps[value].panel_axis;
      position_[axis] = task_.begin[axis];
      task_.primitives[value].pack(
          registers_[value].extra, address(value), stride(value, lanes_.axis), stride(value, axis),
          static_cast<int>(task_.end[axis] - task_.begin[axis]), count_, block);
    }
  }

  void run_body(int loop) {
    for (int value = program_.loop_begin[loop] + 1; value < program_.loop_end[loop]; ++value) {
      const oa_instruction& instruction = program_[value];
      if (instruction.opcode == OA_OP_LOOP) {
        run_loop(instruction.index);
        if (instruction.index == program_.main_loop && task_.phase == OA_PHASE_PARTIAL) return;
        value = program_.loop_end[instruction.index];
      } else if (instruction.opcode != OA_OP_SCALAR && !schedule_.steps[value].is_skipped) {
        execute(value);
        if (instruction.opcode == OA_OP_SCAN && task_.phase == OA_PHASE_PARTIAL) return;
        if (instruction.opcode != OA_OP_REDUCE) spread(value);
      }
    }
  }

  void spread(int value) {
    if (!schedule_.steps[value].is_spread) return;
    Register& own = registers_[value];
    task_.primitives[value].gather(own.lanes, own.result, 0, 1, count_);
    own.result = own.lanes;
  }

  void run_loop(int loop) {
    if (const int keyed = schedule_.steps[program_.loop_begin[loop]].row_sum; keyed != OA_NONE) {
      const int load = program_[keyed].operands[1];
      const std::int64_t columns = task_.extents[program_.loops[loop].first_axis];
      return task_.primitives[keyed].keyed(address(keyed), input<oa_long>(keyed, 0), address(load),
                                           stride(load, lanes_.axis), columns, columns, count_);
    }
    const std::vector<int>& totals = schedule_.loops[loop].totals;
    const bool is_main = loop == program_.main_loop;
    for (std::size_t n = 0; n < totals.size(); ++n) {
      start_total(totals[n], loop);
      if (is_main && task_.phase == OA_PHASE_RESUME) exchange(totals[n], task_.totals[n], false);
    }
    iterate(loop);
    for (std::size_t n = 0; n < totals.size(); ++n) {
      const int value = totals[n];
      const Register& own = registers_[value];
      const oa_primitives& primitives = task_.primitives[value];
      const bool is_reduce = program_[value].opcode == OA_OP_REDUCE;
      if (is_reduce && loop == lanes_.loop)
        primitives.fold(own.extra, positions(value), lanes_.width);
      if (is_main && task_.phase == OA_PHASE_PARTIAL) exchange(value, task_.totals[n], true);
      if (!is_reduce) continue;
      primitives.map(own.lanes, own.extra, nullptr, nullptr,
                     schedule_.steps[value].is_vector ? count_ : 1);
      spread(value);
    }
  }

  void start_total(int value, int loop) {
    const int dtype = schedule_.steps[value].total_dtype;
    const int width = loop == lanes_.loop ? lanes_.width : count_;
    const oa_scalar start = identity(program_[value].combiner, dtype);
    if (start == 0) {
      std::memset(registers_[value].extra, 0, width * abi::types[dtype].bytes);
    } else {
      task_.primitives[value].gather(registers_[value].extra, &start, 0, 1, width);
    }
    if (abi::has_position(program_[value].combiner)) std::fill_n(positions(value), width, 0);
  }

  /// Copies a main loop's totals to or from where the launch keeps them.
  void exchange(int value, const oa_totals& saved, bool saves) {
    const auto [first, step] = linear(0);
    const bool is_vector = lanes_.loop == 0 && schedule_.steps[value].is_vector;
    const auto copy = [&](void* lane, void* kept, std::size_t bytes) {
      std::memcpy(saves ? kept : lane, saves ? lane : kept, bytes);
    };
    const std::size_t bytes = abi::types[schedule_.steps[value].total_dtype].bytes;
    for (int l = 0; l < (lanes_.loop == 0 ? count_ : 1); ++l) {
      const int lane = is_vector ? l : 0;
      const std::int64_t at = first + l * step;
      copy(registers_[value].extra + lane * bytes, static_cast<char*>(saved.values) + at * bytes,
           bytes);
      if (abi::has_position(program_[value].combiner))
        copy(positions(value) + lane, saved.positions + at, 8);
    }
  }

  void execute(int value) {
    const oa_primitives& primitives = task_.primitives[value];
    Register& own = registers_[value];
    auto* numbers = reinterpret_cast<oa_long*>(own.lanes);
    const int n = count(value);
    switch (program_[value].opcode) {
      case OA_OP_INDEX: {
        const std::int64_t first = task_.offsets[program_[value].index] + element(value);
        const std::int64_t step = stride(value, lanes_.axis);
        for (int l = 0; l < n; ++l) numbers[l] = first + l * step;
        return;
      }
      case OA_OP_LOAD:
        return load(value, n);
      case OA_OP_STORE:
        return lanes_.copied_axis != OA_NONE ? copy_rows(value, n) : store(value, n);
      case OA_OP_CHECK_INDEX:
        return primitives.check(numbers, input<oa_long>(value, 0), input<oa_long>(value, 1),
                                reinterpret_cast<oa_long*>(address(value)), n);
      case OA_OP_POSITION:
        own.result = positions(program_[value].operands[0]);
        return;
      case OA_OP_SCAN:
        if (lanes_.loop != 0) {
          return primitives.scan(own.extra, task_.phase == OA_PHASE_PARTIAL ? nullptr : own.lanes,
                                 input(value, 0), n);
        }
        accumulate(value, n);
        return primitives.map(own.lanes, own.extra, nullptr, nullptr, n);
      case OA_OP_REDUCE:
        return accumulate(value, n);
      case OA_OP_KEYED: {
        const int loop = program_.loop_of[value];
        const std::int64_t columns = loop == 0 ? 1 : task_.extents[program_.loops[loop].first_axis];
        return primitives.keyed(address(value), input<oa_long>(value, 0), input(value, 1), 1, 1,
                                columns, n);
      }
      default:
        return primitives.map(own.lanes, input(value, 0), input(value, 1), input(value, 2), n);
    }
  }

  void load(int value, int n) {
    const oa_primitives& primitives = task_.primitives[value];
    Register& own = registers_[value];
    const std::int64_t step = stride(value, lanes_.axis);
    own.result = own.lanes;
    const auto* offsets = input<oa_long>(value, 0);
    if (schedule_.steps[value].is_take)
      return primitives.take(own.lanes, address(value), step, offsets, n, n);
    const int bytes = abi::types[program_[value].dtype].bytes;
    if (const int axis = schedule_.steps[value].panel_axis; axis != OA_NONE) {
      own.result = own.extra + (position_[axis] - task_.begin[axis]) * block * bytes;
      return;
    }
    const char* first = address(value) + (offsets != nullptr ? *offsets * bytes : 0);
    if (step == 1 || n == 1) {
      own.result = first;
    } else {
      primitives.gather(own.lanes, first, step, n, n);
    }
  }

  void store(int value, int n) {
    const oa_primitives& primitives = task_.primitives[value];
    const std::int64_t step = stride(value, lanes_.axis);
    const auto* offsets = input<oa_long>(value, 1);
    char* first = address(value);
    if (schedule_.steps[value].is_put) {
      return primitives.put(first, step, input(value, 0), offsets, input<unsigned char>(value, 2),
                            n);
    }
    if (offsets != nullptr) first += *offsets * abi::types[program_[value].dtype].bytes;
    if (task_.streams != 0 && step == 1) return primitives.stream(first, input(value, 0), n);
    primitives.scatter(first, step, input(value, 0), n);
  }

  void copy_rows(int value, int n) {
    const int load = schedule_.steps[value].copied_load;
    const int axis = lanes_.copied_axis;
    position_[axis] = task_.begin[axis];
    task_.primitives[value].copy_rows(address(value), stride(value, lanes_.axis),
                                      input<oa_long>(value, 1), address(load),
                                      stride(load, lanes_.axis), input<oa_long>(value, 0),
                                      task_.end[axis] - task_.begin[axis], n);
  }

  void accumulate(int value, int n) {
    const int loop = program_.loop_of[value];
    const bool is_across = loop == lanes_.loop;
    const std::int64_t position =
        abi::has_position(program_[value].combiner) ? linear(loop).first : 0;
    task_.primitives[value].accumulate(registers_[value].extra, positions(value), input(value, 0),
                                       input(value, 1), position, is_across ? 1 : 0, n,
                                       is_across ? lanes_.width : block);
  }

  const Schedule& schedule_;
  const Program& program_;
  const Lanes& lanes_;
  const oa_task& task_;
  Register* registers_;
  /// The real lanes of this block. Outside the lane loop, the most that any block has.
  int count_;
  /// 0 along the axes of loops that are not running.
  PerAxis position_;
};

}  // namespace

std::size_t interpreter_bytes(const Schedule& schedule, const std::int64_t* extents) {
  std::size_t registers = schedule.steps.size();
  for (const LoopSchedule& loop : schedule.loops) registers += 2 * loop.totals.size();
  return table_bytes(schedule) + registers * register_bytes + panel_bytes(schedule, extents, block);
}

void interpret(const Schedule& schedule, const oa_task& task) {
  Interpreter(schedule, task).iterate(0);
}

}  // namespace omniarray::sdk::host
