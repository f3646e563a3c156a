// Deciding how to run one launch: which kernel, and how its work falls to groups and threads.
#pragma once

#include <array>
#include <omniarray/sdk/gpu/tile.hpp>

namespace omniarray::sdk::gpu {

/// Each has a skeleton of the same name in kernels/.
enum class Schedule : std::uint8_t { map, reduce, scan, keyed_tables, keyed_atomic };

/// All that a kernel's source depends on, beside the program and the tuning.
struct Variant {
  Schedule schedule = Schedule::map;
  Tile tile;             ///< of the main loop for reduce and scan; otherwise of the root
  bool blocked = false;  ///< inner loops run in blocks, which is only worth compiling for much work
  int copies = 0;        ///< keyed_tables: Layout::copies where fixing it pays, and otherwise 0
  bool reciprocals = false;  ///< every scalar that divides integers is positive
  bool narrow = false;       ///< indices have 32 bits
  bool aligned = false;      ///< packs may be used. This never changes a result.

  bool operator==(const Variant&) const = default;
};

// clang-format off
#define OA_PHASES(X)                                                                              \
  X(only)     /* the whole job */                                                                 \
  X(partial)  /* leave a total for each share of the work in scratch memory */                    \
  X(finish)   /* make the outputs from what is in scratch memory */                               \
  X(clear)    /* keyed_atomic: zero the sums */                                                   \
  X(measure)  /* keyed_atomic: find each sum's largest exponent */

#define OA_LAYOUT(X)                                                                              \
  X(phase)                                                                                        \
  X(groups)                                                                                       \
  X(tiles)         /* in the tiled loop */                                                        \
  X(share)         /* of those, for one group */                                                  \
  X(splits)        /* shares in the tiled loop */                                                 \
  X(rows)          /* independent results */                                                      \
  X(members)       /* rows that a group works on at once */                                       \
  X(lanes)         /* threads for each of those */                                                \
  X(lanes_fastest) /* whether adjacent threads share a row, or have adjacent rows */              \
  X(turns)         /* times that a group takes new rows */                                        \
  X(row_groups)    /* groups that cover the rows once */                                          \
  X(bins)                                                                                         \
  X(copies)        /* of a keyed sum's table; a power of two */                                   \
  X(period)        /* keyed_tables: tiles after which a group empties its tables */               \
  X(digits)        /* keyed_atomic: words in a float's sum */                                     \
  X(digit_bits)    /* keyed_atomic: what one item may add to a word */                            \
  X(sum_words)     /* keyed_atomic: scratch memory for sums, which kept items follow */           \
  X(keeps_items)   /* keyed_atomic: whether measuring saves its keys for the next phase */
// clang-format on

enum Phase : std::uint8_t {
#define OA_X(name) phase_##name,
  OA_PHASES(OA_X)
#undef OA_X
};

/// One dispatch of a kernel. The kernel's arguments start with this.
struct Layout {
#define OA_X(name) std::int64_t name = 0;
  OA_LAYOUT(OA_X)
#undef OA_X
};

struct Plan {
  void add(Phase phase, Layout layout) {
    layout.phase = phase;
    steps.at(step_count++) = layout;
  }

  Variant variant;
  std::int64_t scratch_bytes = 0;
  std::int64_t local_bytes = 0;
  std::array<Layout, 4> steps;
  int step_count = 0;
};

/// Room for any of a program's running totals (kernels/totals.h): a power of two, 16 or more.
std::int64_t total_bytes(const Analysis& analysis);

/// The tiles that each lane takes at a time when a user's scan finds the total of a share.
int scan_batch(const Analysis& analysis);

Plan plan_launch(const Analysis& analysis, const oa_launch& launch);

/// The loop that a schedule tiles.
int tiled_loop(const Program& program, Schedule schedule);

int group_size(const Tuning& tuning, Schedule schedule);

}  // namespace omniarray::sdk::gpu
