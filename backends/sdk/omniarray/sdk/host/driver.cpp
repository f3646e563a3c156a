#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/host/driver.hpp>
#include <omniarray/sdk/host/interpreter.hpp>

namespace omniarray::sdk::host {
namespace {

/// Outputs this large would only push the inputs out of the cache.
constexpr double min_streamed_bytes = 24 << 20;
/// Bins are merged in pieces of this many.
constexpr std::int64_t merge_piece = 4096;
/// A search looks at this many elements before it wakes other threads.
constexpr std::int64_t first_look = 512;

std::size_t whole_lines(std::size_t bytes) { return (bytes + 63) / 64 * 64; }

char* bytes_of(oa_buffer* buffer) { return reinterpret_cast<char*>(buffer); }

bool should_stream(const Job& job) {
  if (job.schedule.has_indexed_stores) return false;
  const Program& program = job.schedule.program;
  double bytes = 0;
  for (int slot = 0; slot < std::ssize(program.slots); ++slot) {
    if (program.slots[slot].written == 0) continue;
    // Lines that have just been read are cheaper to update in the cache.
    oa_buffer* const* buffers = job.launch.buffers;
    if (std::count(buffers, buffers + program.slots.size(), buffers[slot]) > 1) return false;
    bytes += abi::types.at(program.slots[slot].dtype).bytes;
  }
  const int loop = program.kind == OA_PROGRAM_SCAN ? program.main_loop : 0;
  return bytes * iterations(program, job.launch, loop) >= min_streamed_bytes;
}

/// What one thread needs to run tasks.
class Runner {
 public:
  explicit Runner(const Job& job) : job_(job) {
    const Schedule& schedule = job.schedule;
    const Program& program = schedule.program;
    const oa_launch& launch = job.launch;
    const std::size_t table = whole_lines(program.access_count() * sizeof(char*));
    std::size_t room =
        64 + table +
        (job.compiled != nullptr ? panel_bytes(schedule, launch.extents, schedule.lanes.width)
                                 : interpreter_bytes(schedule, launch.extents));
    memory_ = std::make_unique_for_overwrite<char[]>(room);
    void* start = memory_.get();
    bases_ = static_cast<char**>(std::align(64, 1, start, room));
    for (int access = 0; access < program.access_count(); ++access) {
      const int slot = program.access_slots[access];
      bases_[access] = slot == OA_NONE ? nullptr
                                       : bytes_of(launch.buffers[slot]) +
                                             launch.offsets[access] *
                                                 abi::types.at(program.slots[slot].dtype).bytes;
    }
    task_ = {.primitives = schedule.primitives.data(),
             .bases = bases_,
             .offsets = launch.offsets,
             .strides = launch.strides,
             .extents = launch.extents,
             .begin = begin_.data(),
             .end = end_.data(),
             .scalars = launch.scalars,
             .scratch = reinterpret_cast<char*>(bases_) + table,
             .streams = should_stream(job) ? 1 : 0};
  }
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() {
#if defined(__x86_64__)
    if (task_.streams != 0) _mm_sfence();  // streaming stores are not ordered with others
#endif
  }

  void redirect(int access, char* base) { bases_[access] = base; }

  /// With a `chunk` of OA_NONE, the main loop is skipped.
  void run(std::int64_t tile, std::int64_t chunk, oa_phase phase = OA_PHASE_WHOLE,
           const oa_totals* totals = nullptr) {
    const Program& program = job_.schedule.program;
    job_.tiling.box(tile, std::max<std::int64_t>(chunk, 0), begin_, end_);
    if (chunk == OA_NONE) end_[program.loops[program.main_loop].first_axis] = 0;
    run_box(phase, totals);
  }

  /// Saves the totals of the main loop's first few iterations.
  void run_start(const oa_totals* totals) {
    const oa_loop& main = job_.schedule.program.loops[job_.schedule.program.main_loop];
    const int last = main.first_axis + main.axis_count - 1;
    job_.tiling.box(0, 0, begin_, end_);
    std::fill(&end_[main.first_axis], &end_[last], 1);
    end_[last] = std::min(end_[last], first_look);
    run_box(OA_PHASE_PARTIAL, totals);
  }

 private:
  void run_box(oa_phase phase, const oa_totals* totals) {
    task_.phase = phase;
    task_.totals = totals;
    job_.compiled != nullptr ? job_.compiled->run(&task_) : interpret(job_.schedule, task_);
  }

  const Job& job_;
  std::unique_ptr<char[]> memory_;
  char** bases_;
  PerAxis begin_;
  PerAxis end_;
  oa_task task_;
};

/// Calls `body(runner, n)` for each n below `count`, in parallel.
template <class Body>
void for_each_task(const Job& job, std::int64_t count, const Body& body) {
  const auto range = [&](std::int64_t begin, std::int64_t end) {
    Runner runner(job);
    for (std::int64_t n = begin; n < end; ++n) body(runner, n);
  };
  job.tiling.is_small() || job.schedule.is_sequential ? range(0, count)
                                                      : job.workers.run(count, range);
}

/// Gives each chunk the total of all up to it. A user's totals cannot be widened, so to keep them
/// accurate, none passes through more than a logarithmic number of merges (Brent and Kung's scan).
void merge_as_tree(const Job& job, const std::vector<oa_totals>& totals, std::int64_t outputs) {
  const auto merge_pairs = [&](std::size_t first, std::size_t distance) {
    for (std::size_t n = first; n < totals.size(); n += 2 * distance) {
      job.compiled->merge(totals[n].values, nullptr, totals[n - distance].values, nullptr, outputs);
    }
  };
  std::size_t distance = 1;
  for (; distance < totals.size(); distance *= 2) merge_pairs(2 * distance - 1, distance);
  for (; distance > 0; distance /= 2) merge_pairs(3 * distance - 1, distance);
}

/// Whether the program seeks one bool among many, as `any` does, and may skip all that follows it.
bool is_search(const Job& job) {
  const Program& program = job.schedule.program;
  const std::vector<int>& totals = job.schedule.loops[program.main_loop].totals;
  return program.kind == OA_PROGRAM_REDUCE && totals.size() == 1 &&
         program[totals[0]].dtype == OA_BOOL && program.trips(job.launch, 0) == 1 &&
         !program.has_calls() &&
         std::ranges::count(program.instructions, OA_OP_CHECK_INDEX, &oa_instruction::opcode) == 0;
}

/// Ends a search at the first chunk that has what it seeks.
void run_search(const Job& job) {
  struct Outcome {
    std::uint8_t value;
    oa_long position;
  };
  const Program& program = job.schedule.program;
  const int combiner = program[job.schedule.loops[program.main_loop].totals[0]].combiner;
  const int sought = combiner == OA_COMBINE_MAX || combiner == OA_COMBINE_ARGMAX ? 1 : 0;
  // Where nothing is found, the first element is the result.
  Outcome result{};
  const oa_totals totals{&result.value, &result.position};
  Runner caller(job);
  caller.run_start(&totals);
  if (result.value != sought) {
    std::mutex mutex;
    std::atomic<std::int64_t> found_in = job.tiling.chunks();
    for_each_task(job, job.tiling.chunks(), [&](Runner& runner, std::int64_t chunk) {
      if (chunk > found_in) return;
      Outcome outcome{};
      const oa_totals own{&outcome.value, &outcome.position};
      runner.run(0, chunk, OA_PHASE_PARTIAL, &own);
      if (outcome.value != sought) return;
      const std::scoped_lock lock(mutex);
      if (chunk > found_in) return;
      found_in = chunk;
      result = outcome;
    });
  }
  caller.run(0, OA_NONE, OA_PHASE_RESUME, &totals);
}

/// A reduction or a scan whose main loop is cut: each chunk leaves its totals, those are merged in
/// order, and a second pass starts from them.
void run_in_chunks(const Job& job) {
  const Program& program = job.schedule.program;
  const std::vector<int>& values = job.schedule.loops[program.main_loop].totals;
  const std::int64_t tiles = job.tiling.tiles();
  const std::int64_t chunks = job.tiling.chunks();
  const std::int64_t outputs = program.trips(job.launch, 0);

  const bool is_users = !program.user.combine.empty();
  const std::size_t value_bytes =
      whole_lines(outputs * (is_users ? program.bytes_of(program[values[0]].dtype) : 8));
  const std::size_t total_bytes = value_bytes + (is_users ? 0 : value_bytes);
  std::vector<oa_totals> totals(chunks * values.size());
  const Scratch memory(job.pool, totals.size() * total_bytes);
  for (std::size_t n = 0; n < totals.size(); ++n) {
    char* fields = bytes_of(memory.buffer()) + n * total_bytes;
    totals[n] = {fields, reinterpret_cast<oa_long*>(fields + value_bytes)};
  }
  const auto of_chunk = [&](std::int64_t chunk) { return &totals[chunk * values.size()]; };

  for_each_task(job, tiles * chunks, [&](Runner& runner, std::int64_t task) {
    runner.run(task % tiles, task / tiles, OA_PHASE_PARTIAL, of_chunk(task / tiles));
  });
  if (is_users) merge_as_tree(job, totals, outputs);
  for (std::size_t n = values.size(); !is_users && n < totals.size(); ++n) {
    const oa_totals& before = totals[n - values.size()];
    job.schedule.primitives[values[n % values.size()]].merge(
        totals[n].values, totals[n].positions, before.values, before.positions, outputs);
  }
  if (program.kind == OA_PROGRAM_REDUCE) {
    Runner runner(job);
    for (std::int64_t tile = 0; tile < tiles; ++tile) {
      runner.run(tile, OA_NONE, OA_PHASE_RESUME, of_chunk(chunks - 1));
    }
    return;
  }
  for_each_task(job, tiles * chunks, [&](Runner& runner, std::int64_t task) {
    if (task < tiles) return runner.run(task, 0);
    runner.run(task % tiles, task / tiles, OA_PHASE_RESUME, of_chunk(task / tiles - 1));
  });
}

/// Each tile sums into bins of its own, which are merged in order.
void run_keyed(const Job& job) {
  struct Output {
    int value;
    std::int64_t cells;
    std::size_t offset;  // in a tile's bins
  };
  const Program& program = job.schedule.program;
  std::vector<Output> outputs;
  std::size_t tile_bytes = 0;
  for (int value = 0; value < program.size(); ++value) {
    if (program[value].opcode != OA_OP_KEYED) continue;
    const int loop = program.loop_of[value];
    outputs.push_back(
        {value, job.launch.bins * (loop == 0 ? 1 : program.trips(job.launch, loop)), tile_bytes});
    tile_bytes += whole_lines(outputs.back().cells * 8);
  }
  const std::int64_t tiles = job.tiling.tiles();
  const Scratch memory(job.pool, tiles * tile_bytes);
  char* bins = bytes_of(memory.buffer());

  for_each_task(job, tiles, [&](Runner& runner, std::int64_t tile) {
    char* own = bins + tile * tile_bytes;
    std::memset(own, 0, tile_bytes);
    for (const Output& output : outputs)
      runner.redirect(program[output.value].index, own + output.offset);
    runner.run(tile, 0);
  });
  for (const Output& output : outputs) {
    const oa_instruction& keyed = program[output.value];
    const oa_primitives& primitives = job.schedule.primitives[output.value];
    const int total_bytes = abi::types.at(job.schedule.steps[output.value].total_dtype).bytes;
    char* result = bytes_of(job.launch.buffers[program.access_slots[keyed.index]]);
    job.workers.run(
        (output.cells - 1) / merge_piece + 1, [&](std::int64_t begin, std::int64_t end) {
          for (std::int64_t first = begin * merge_piece; first < end * merge_piece;
               first += merge_piece) {
            const auto count = static_cast<int>(std::min(merge_piece, output.cells - first));
            char* sums = bins + output.offset + first * total_bytes;
            for (std::int64_t tile = 1; tile < tiles; ++tile) {
              primitives.merge(sums, nullptr, sums + tile * tile_bytes, nullptr, count);
            }
            primitives.map(result + first * abi::types.at(keyed.dtype).bytes, sums, nullptr,
                           nullptr, count);
          }
        });
  }
}

}  // namespace

void run(const Job& job) {
  if (job.schedule.program.kind == OA_PROGRAM_KEYED) return run_keyed(job);
  if (job.tiling.chunks() > 1) return is_search(job) ? run_search(job) : run_in_chunks(job);
  for_each_task(job, job.tiling.tiles(),
                [](Runner& runner, std::int64_t tile) { runner.run(tile, 0); });
}

}  // namespace omniarray::sdk::host
