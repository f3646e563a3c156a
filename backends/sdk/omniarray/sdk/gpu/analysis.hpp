// What the planner and the generator know about a program before any launch.
#pragma once

#include <omniarray/sdk/gpu/tuning.hpp>
#include <omniarray/sdk/program.hpp>
#include <vector>

namespace omniarray::sdk::gpu {

struct LoopTraits {
  /// For a loop that one thread runs: whether it is written out in full, and how many iterations
  /// are written out side by side (all of them, if it is).
  bool unrolled = false;
  int block = 1;
  bool has_reductions_inside = false;  ///< in loops below this one
  bool shares_loads =
      false;  ///< some load in those is the same for adjacent iterations of this one
  std::int64_t statements = 0;  ///< an estimate of the code for one iteration
  std::int64_t load_bytes = 0;  ///< what that code loads anew in each iteration
  std::vector<int> accesses;    ///< the strided LOADs and STOREs in it, at any depth
};

/// A KEYED instruction.
struct KeyedOutput {
  int value;
  int column_axis;  ///< OA_NONE where there is one column
};

struct Analysis {
  Analysis(Program source, const Tuning& device_tuning);

  [[nodiscard]] int bytes(int value) const { return program.bytes_of(program[value].dtype); }
  [[nodiscard]] int last_axis(int loop) const {
    return program.loops[loop].first_axis + program.loops[loop].axis_count - 1;
  }
  [[nodiscard]] int key() const { return program[outputs.front().value].operands[0]; }

  Program program;
  Tuning tuning;
  std::vector<LoopTraits> loops;
  std::vector<KeyedOutput> outputs;
  /// The results of the root's inner loops that the outputs' values need. The thread that finds an
  /// item's key hands these over with it; everything else is cheap enough to compute again.
  std::vector<int> handed_over;
  std::vector<int> divisors;  ///< the SCALARs by which integers are divided
  int user_total = OA_NONE;   ///< a REDUCE or SCAN with the user's combiner
};

}  // namespace omniarray::sdk::gpu
