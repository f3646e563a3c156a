#include <fmt/core.h>

#include <omniarray/abi/sort_keys.hpp>
#include <omniarray/sdk/gpu/integers.hpp>
#include <omniarray/sdk/gpu/process.hpp>
#include <omniarray/sdk/gpu/skeleton.hpp>
#include <omniarray/sdk/gpu/sort.hpp>

#include "embedded/sort.h.hpp"

#define OA_QUOTE(...) #__VA_ARGS__
#define OA_EXPANDED(...) OA_QUOTE(__VA_ARGS__)

namespace omniarray::sdk::gpu {
namespace {

/// The elements that a thread holds. An odd number spreads threads over the banks of local memory.
constexpr int share = 9;
/// Positions have 32 bits until the last pass.
constexpr std::int64_t max_argsort_length = std::int64_t{1} << 32;

// These two are as in kernels/sort.h.
enum Step : std::uint8_t { sort_tiles, find_cuts, merge_tiles };
struct Block {
  std::int64_t first_group, rows, length, tiles, lane_bits, run, is_final, flip, last;
};

constexpr std::array step_names{"tiles", "cuts", "merge"};

/// Where the elements are between two passes, and the positions that they came from.
struct Stage {
  oa_buffer* elements = nullptr;
  oa_buffer* places = nullptr;
};

std::string source_text(const oa_sort_job& job, int step, int group_size) {
  return abi::with_sort_keys(job, [&]<class Keys>(const Keys&) {
    constexpr int bits = 8 * sizeof(typename Keys::Bits);
    return fill_holes(embedded::sort_h,
                      {{"step", std::to_string(step)},
                       {"positions", abi::wants_positions(job) ? "1" : "0"},
                       {"group_size", std::to_string(group_size)},
                       {"share", std::to_string(share)},
                       {"element", fmt::format("oa_u{}", bits)},
                       {"word", fmt::format("oa_u{}", std::max(bits, 32))},
                       {"sign", fmt::format("{:#x}U", Keys::sign)},
                       {"infinity", fmt::format("{:#x}U", Keys::infinity)},
                       {"real_key", OA_EXPANDED(OA_SORT_REAL_KEY(bits, sign, infinity))}});
  });
}

}  // namespace

/// The launches of one job.
class MergeSorter::Passes {
 public:
  Passes(MergeSorter& sorter, const oa_sort_job& job) : sorter_(sorter), job_(job) {
    const Tuning& tuning = sorter.device_.tuning();
    constexpr std::int64_t thread_bytes = share * (sizeof(std::uint64_t) + sizeof(std::uint32_t));
    group_size_ = power_within(tuning.group_size, tuning.table_bytes / thread_bytes);
    block_ = {
        .rows = job.rows,
        .length = job.length,
        .tiles = ceil_div(job.length, group_size_ * share),
        .lane_bits = ceil_log2(std::min<std::int64_t>(ceil_div(job.length, share), group_size_)),
        .run = std::int64_t{group_size_} * share};
    abi::with_sort_keys(job, [&](auto keys) {
      block_.flip = keys.flip;
      block_.last = keys.last();
    });
  }

  void run() {
    int passes = ceil_log2(block_.tiles);
    const std::int64_t tiles = job_.rows * block_.tiles;
    // A pass writes to the stage whose number is that of the passes after it, modulo 2.
    const bool has_positions = abi::wants_positions(job_);
    std::array<Stage, 2> stages{Stage{.elements = has_positions ? nullptr : job_.target}};
    for (int after = 1; after <= std::min(passes, has_positions ? 2 : 1); ++after) {
      stages[after % 2].elements = borrow(abi::source_bytes(job_));
      if (has_positions)
        stages[after % 2].places = borrow(job_.rows * job_.length * sizeof(std::uint32_t));
    }
    if (passes > 0) cuts_ = borrow(tiles * sizeof(std::int64_t));

    block_.is_final = passes == 0 ? 1 : 0;
    launch(sort_tiles, ceil_div(tiles, group_size_ >> block_.lane_bits), {job_.source},
           stages[passes % 2]);
    for (; passes > 0; --passes, block_.run *= 2) {
      block_.is_final = passes == 1 ? 1 : 0;
      launch(find_cuts, ceil_div(tiles, group_size_), stages[passes % 2], {});
      launch(merge_tiles, tiles, stages[passes % 2], stages[(passes - 1) % 2]);
    }
  }

 private:
  oa_buffer* borrow(std::uint64_t bytes) {
    return scratch_.emplace_back(sorter_.device_.pool(), bytes).buffer();
  }

  void launch(Step step, std::int64_t groups, const Stage& from, const Stage& to) {
    Function& function = sorter_.function_for(job_, step, group_size_);
    const std::array buffers{from.elements, from.places, to.elements, to.places, job_.target};
    const std::int64_t most = sorter_.device_.tuning().max_groups;
    for (block_.first_group = 0; block_.first_group < groups; block_.first_group += most) {
      const auto words = std::bit_cast<std::array<std::int64_t, sizeof(Block) / 8>>(block_);
      function.enqueue({.groups = std::min(groups - block_.first_group, most),
                        .buffers = buffers,
                        .scratch = cuts_,
                        .block = words});
    }
  }

  MergeSorter& sorter_;
  const oa_sort_job& job_;
  int group_size_;
  Block block_;
  std::vector<Scratch> scratch_;
  oa_buffer* cuts_ = nullptr;
};

void MergeSorter::sort(const oa_sort_job& job) {
  refuse_if_forked();  // before any lock, which a thread of the parent may have held
  if (abi::wants_positions(job) && job.length > max_argsort_length) {
    throw Failure(OA_OVER_LIMIT,
                  fmt::format("an axis of {} elements is longer than the {} that this device takes",
                              job.length, max_argsort_length),
                  "move the array to a host backend");
  }
  Passes(*this, job).run();
}

// No lock is held while compiling, so two threads may build one kernel. The first is kept.
Function& MergeSorter::function_for(const oa_sort_job& job, int step, int group_size) {
  const std::string name = fmt::format("{}:{}{}:{}", abi::wants_positions(job) ? "argsort" : "sort",
                                       abi::is_float(job.dtype) ? 'f' : 'u',
                                       8 * abi::types[job.dtype].bytes, step_names.at(step));
  std::unique_lock lock(mutex_);
  if (const auto known = functions_.find(name); known != functions_.end()) return *known->second;
  lock.unlock();
  std::unique_ptr<Function> function = device_.build(
      {.name = name, .text = source_text(job, step, group_size), .group_size = group_size});
  lock.lock();
  return *functions_.try_emplace(name, std::move(function)).first->second;
}

}  // namespace omniarray::sdk::gpu
