// The numbers that adapt the shared schedules to a device.
#pragma once

#include <cstdint>

namespace omniarray::sdk::gpu {

// X(name, on a GPU, on a CPU). A CPU's work-group is one work-item with a long contiguous run.
// clang-format off
#define OA_TUNING(X)                                                                               \
  X(units,                 0,       0) /* compute units; 0 for the device's own count */           \
  X(group_size,          256,       1) /* threads in a group; a power of two */                    \
  X(keyed_group_size,    128,       1) /* smaller, since its tables fill local memory */           \
  X(warp,                 32,       1) /* threads whose accesses coalesce; a power of two */       \
  X(threads_per_unit,    512,    8192) /* independent items that keep a compute unit busy */       \
  X(groups_per_unit,      16,       8) /* what a long loop is split into */                        \
  X(keyed_groups,         16,       8) /* the same for a keyed sum */                              \
  X(row_groups,           64,       8) /* beyond these for each unit, a group takes more rows */   \
  X(min_lanes,             4,       1) /* threads on a contiguous row, however short */            \
  X(keyed_run,            16,       1) /* values that a thread loads before it adds to a table */  \
  X(min_share,             1,    4096) /* tiles that a thread takes before more groups start */    \
  X(max_groups,      1 << 22,    1024) /* PoCL compiles a kernel again for a large grid */         \
  X(pack_bytes,           16,      32) /* the widest load; a power of two up to 64 */              \
  X(map_bytes,            32,      32) /* loads in flight for a thread of a map */                 \
  X(reduce_bytes,         64,      64) /* and for one of a reduction */                            \
  X(scan_bytes,           16,      32) /* adjacent items that a thread scans alone */              \
  X(batch_bytes,          64,       1) /* totals that it keeps for an ordered pass over a share */ \
  X(register_bytes,      256,     128) /* rows kept in registers across an inner loop */           \
  X(max_rows,              8,       2) /* rows that share the loads of an inner loop */            \
  X(outer_block,          32,       4) /* iterations that share the loads of a long inner loop */  \
  X(max_statements,     1024,     256) /* bounds a tile's code, and so the time to compile it */   \
  X(table_bytes,       40960,  262144) /* local memory for the private tables of a keyed sum */    \
  X(min_table_threads,    16,       1) /* with fewer at work on the tables, atomics are faster */  \
  X(scratch_bytes,   1 << 27, 1 << 27) /* the most for keys that are kept between two passes */    \
  X(narrow_limit,    1 << 30, 1 << 30) /* counts and distances below this use 32-bit indices */
// clang-format on

struct Tuning {
#define OA_X(name, gpu, cpu) std::int64_t name = gpu;
  OA_TUNING(OA_X)
#undef OA_X

  /// The independent items that keep the whole device busy.
  [[nodiscard]] std::int64_t saturation() const { return units * threads_per_unit; }
  [[nodiscard]] std::int64_t target_groups() const { return units * groups_per_unit; }
};

/// What a driver reports about a device.
struct Hardware {
  bool is_cpu = false;
  std::int64_t units = 1;
  std::int64_t max_group_size = 1;
  std::int64_t local_bytes = 0;
};

/// The tuning for `hardware`, changed by OMNIARRAY_GPU_TUNING: a comma-separated list in which
/// `gpu` and `cpu` choose a column of the table above, and `name=value` sets one entry.
Tuning tuning_for(const Hardware& hardware);

}  // namespace omniarray::sdk::gpu
