# The schedules, generator and kernel skeletons that the cuda and opencl backends share.
add_library(omniarray_sdk_gpu STATIC EXCLUDE_FROM_ALL
  analysis.cpp arguments.cpp device.cpp emitter.cpp emitter_loops.cpp generate.cpp grid.cpp
  mapped_text.cpp plan.cpp
  plan_keyed.cpp plan_tiles.cpp process.cpp skeleton.cpp sort.cpp tile.cpp tuning.cpp)
target_link_libraries(omniarray_sdk_gpu PUBLIC omniarray_sdk)
omniarray_embed(omniarray_sdk_gpu
  kernels/common.h kernels/division.h kernels/totals.h kernels/tile.h kernels/map.h kernels/reduce.h 
  kernels/scan.h kernels/sort.h kernels/keyed_items.h kernels/keyed_tables.h kernels/keyed_atomic.h kernels/fixed_point.h)
