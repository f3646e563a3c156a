// What the companion sort_cub exports.
#pragma once

#include <cuda.h>
#include <omniarray/abi/sort.h>

/// Queues the sort of a job of one row, which is shorter than 2^31, in the current context. With a
/// null `scratch` it only sets `bytes`, to the size that it needs. Returns null, or why it failed.
extern "C" [[gnu::visibility("default")]] const char* oa_cub_sort(const oa_sort_job& job,
                                                                  void* scratch, std::size_t& bytes,
                                                                  CUstream stream);
