#include "grid_kernel.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <omniarray/sdk/gpu/integers.hpp>
#include <omniarray/sdk/gpu/process.hpp>

#include "grid_source.hpp"

namespace omniarray::cuda {
namespace {

namespace gpu = sdk::gpu;
using gpu::Extents;

// These hold for every GPU that NVRTC 11 and later compile for.
constexpr std::uint64_t max_block_threads = 1024;
constexpr Extents max_block_sides{1024, 1024, 64};
constexpr Extents max_blocks{INT32_MAX, 65535, 65535};

constexpr std::uint64_t warp = 32;
// A block of this size fits whatever registers its threads use.
constexpr std::uint64_t usual_threads = 256;

// oa_shape in grid.cuh.
struct Shape {
  Extents size;
  Extents offset;
  Extents groups;
  Extents first_group;
  std::array<std::uint32_t, 3> group;
  std::uint32_t dimensions;
};

Extents groups_covering(const Extents& size, const Extents& group) {
  Extents groups{};
  for (int d = 0; d < 3; ++d) groups[d] = (size[d] - 1) / group[d] + 1;
  return groups;
}

bool needs_general_form(const Shape& shape) {
  for (int d = 0; d < 3; ++d) {
    if (shape.offset[d] != 0 || shape.size[d] > INT32_MAX || shape.groups[d] > max_blocks[d] ||
        shape.group[d] > max_block_sides[d] || (d > 0 && shape.size[d] % shape.group[d] != 0)) {
      return true;
    }
  }
  return false;
}

// What the driver's table of parameters points to.
class Parameters {
 public:
  Parameters(const GridSource& source, const oa_grid& grid) : words_(source.parameters.size()) {
    pointers_.reserve(words_.size() + 1);
    for (std::size_t n = 0; n < words_.size(); ++n) {
      const oa_parameter& parameter = source.parameters[n];
      const oa_argument& argument = grid.arguments[n];
      if (parameter.kind == OA_PARAMETER_BUFFER && argument.buffer != nullptr) {
        words_[n] = reinterpret_cast<std::uintptr_t>(argument.buffer) + argument.offset;
      } else if (parameter.kind == OA_PARAMETER_LOCAL) {
        // A pointer may be cast to a vector type.
        const std::uint64_t alignment = source.is_native ? 1 : std::max(parameter.alignment, 16U);
        words_[n] = gpu::saturated_sum(shared_bytes_, -shared_bytes_ % alignment);
        shared_bytes_ = gpu::saturated_sum(words_[n], argument.bytes);
        if (source.is_native) continue;
      }
      pointers_.push_back(parameter.kind == OA_PARAMETER_VALUE ? argument.value : &words_[n]);
    }
  }

  void append(const void* value) { pointers_.push_back(value); }
  [[nodiscard]] const void* const* table() const { return pointers_.data(); }
  [[nodiscard]] std::uint64_t shared_bytes() const { return shared_bytes_; }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<const void*> pointers_;
  std::uint64_t shared_bytes_ = 0;
};

class GridKernel final : public sdk::GridKernel {
 public:
  GridKernel(const oa_source& source, const GridLimits& limits, Loader load)
      : source_(source), limits_(limits), load_(std::move(load)), usual_(build({})) {}

  void launch(const oa_grid& grid) override {
    gpu::refuse_if_forked();  // before any lock, which a thread of the parent may have held
    enqueue(grid);
    // The driver holds output back until something waits, and drops it at exit.
    if (source_.prints) usual_->finish();
  }

 private:
  void enqueue(const oa_grid& grid) {
    Parameters parameters(source_, grid);
    gpu::require_local_memory(
        gpu::saturated_sum(usual_->static_shared_bytes(), parameters.shared_bytes()),
        limits_.shared_bytes);
    const Extents size = gpu::extents_of(grid.size);
    const Extents group = grid.group[0] != 0 ? gpu::extents_of(grid.group) : choose_group(size);
    gpu::require_group_size(group, source_.is_native ? usual_->max_threads() : max_block_threads);
    if (source_.is_native) return launch_native(grid, group, parameters);

    Shape shape{.size = size,
                .offset = gpu::extents_of(grid.offset),
                .groups = groups_covering(size, group),
                .first_group = {},
                .group = {},
                .dimensions = grid.dimensions};
    std::ranges::copy(group, shape.group.begin());
    parameters.append(&shape);
    const Entry& entry = entry_for(needs_general_form(shape), gpu::volume(group));
    Launch launch{{},
                  group[2] > max_block_sides[2] ? Extents{group[0], group[1] * group[2], 1} : group,
                  parameters.shared_bytes(),
                  parameters.table()};
    Extents& first = shape.first_group;
    for (first[2] = 0; first[2] < shape.groups[2]; first[2] += max_blocks[2]) {
      for (first[1] = 0; first[1] < shape.groups[1]; first[1] += max_blocks[1]) {
        for (first[0] = 0; first[0] < shape.groups[0]; first[0] += max_blocks[0]) {
          for (int d = 0; d < 3; ++d) {
            launch.blocks[d] = std::min(shape.groups[d] - first[d], max_blocks[d]);
          }
          entry.launch(launch);
        }
      }
    }
  }

  // The user's text reads CUDA's own ids, so nothing can be made up for.
  void launch_native(const oa_grid& grid, const Extents& group,
                     const Parameters& parameters) const {
    gpu::require_group_sides(group, max_block_sides);
    const Extents blocks = groups_covering(gpu::extents_of(grid.size), group);
    for (int d = 0; d < 3; ++d) {
      if (grid.offset[d] != 0) {
        throw sdk::Failure(OA_OVER_LIMIT,
                           fmt::format("a CUDA variant cannot start at offset {} in dimension {}",
                                       grid.offset[d], d),
                           "pass the offset as an argument");
      }
      if (blocks[d] > max_blocks[d]) {
        throw sdk::Failure(OA_OVER_LIMIT,
                           fmt::format("{} work-groups in dimension {} are more than the {} that a "
                                       "CUDA variant can have",
                                       blocks[d], d, max_blocks[d]),
                           "use larger work-groups, or put the long dimension first");
      }
    }
    usual_->launch({blocks, group, parameters.shared_bytes(), parameters.table()});
  }

  [[nodiscard]] Extents choose_group(const Extents& size) const {
    // A small grid gets small groups, to reach more of the device.
    const std::uint64_t share = std::bit_floor(gpu::volume(size) / limits_.units);
    const std::uint64_t items =
        std::min(std::clamp(share, warp, usual_threads), usual_->max_threads());
    if (source_.is_native || gpu::sees_groups(source_.flags)) {
      return gpu::dividing_patch(size, items, max_block_sides);
    }
    // The usual form only has a guard in x, so try sides that divide y and z.
    Extents sides = max_block_sides;
    for (const int d : {1, 2}) sides[d] = std::min(sides[d], size[d] & -size[d]);
    const Extents exact = gpu::covering_group(size, items, sides);
    const Extents any = gpu::covering_group(size, items, max_block_sides);
    return 2 * gpu::volume(exact) >= gpu::volume(any) ? exact : any;
  }

  [[nodiscard]] std::unique_ptr<Entry> build(const GridVariant& variant) const {
    std::unique_ptr<Entry> entry = load_(source_.build(variant));
    gpu::require_local_memory(entry->static_shared_bytes(), limits_.shared_bytes);
    if (std::ranges::count(source_.parameters, OA_PARAMETER_LOCAL, &oa_parameter::kind) > 0) {
      entry->allow_shared_bytes(limits_.shared_bytes - entry->static_shared_bytes());
    }
    return entry;
  }

  const Entry& entry_for(bool general, std::uint64_t threads) {
    const Entry& unbounded = general ? variant({.general = true}) : *usual_;
    if (threads <= unbounded.max_threads()) return unbounded;
    return variant({.general = general, .threads = std::bit_ceil(threads)});
  }

  // No lock is held while compiling, so two threads may build one variant. The first is kept.
  const Entry& variant(const GridVariant& wanted) {
    {
      const std::lock_guard lock(mutex_);
      if (const auto found = variants_.find(wanted); found != variants_.end())
        return *found->second;
    }
    std::unique_ptr<Entry> entry = build(wanted);
    const std::lock_guard lock(mutex_);
    return *variants_.try_emplace(wanted, std::move(entry)).first->second;
  }

  GridSource source_;
  GridLimits limits_;
  Loader load_;
  std::unique_ptr<Entry> usual_;
  std::mutex mutex_;
  std::map<GridVariant, std::unique_ptr<Entry>> variants_;
};

}  // namespace

std::unique_ptr<sdk::GridKernel> build_grid_kernel(const oa_source& source,
                                                   const GridLimits& limits, Loader load) {
  return std::make_unique<GridKernel>(source, limits, std::move(load));
}

}  // namespace omniarray::cuda
