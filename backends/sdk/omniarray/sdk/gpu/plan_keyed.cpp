// Planning keyed sums: private tables in local memory where they fit, and integer atomics beyond.
#include <limits>
#include <omniarray/sdk/gpu/planner.hpp>

namespace omniarray::sdk::gpu {
namespace {

constexpr std::int64_t word_bytes = 8;
constexpr std::int64_t totals_per_sector = 4;
constexpr std::int64_t max_partial_bytes = 32 << 20;
// A table's entries are plain sums, so the items that one takes bound the rounding error.
constexpr std::int64_t items_per_table = 128;
// Beyond this, emptying the tables costs more than filling them.
constexpr std::int64_t max_table_bins = 1024;
// Atomics on this many addresses rarely meet, and still stay in the cache.
constexpr std::int64_t uncontended_sums = 1 << 17;
constexpr std::int64_t max_copies = 32;

}  // namespace

std::int64_t Planner::columns(const KeyedOutput& output) const {
  return output.column_axis == OA_NONE ? 1 : launch_.extents[output.column_axis];
}

std::int64_t Planner::count_sums() const {
  std::int64_t sums = 0;
  for (const KeyedOutput& output : analysis_.outputs) sums += launch_.bins * columns(output);
  return sums;
}

// Gives each group the same number of whole batches.
void Planner::share_items(Layout& layout, std::int64_t most_groups) const {
  const std::int64_t threads = tuning_.keyed_group_size;
  const std::int64_t groups =
      std::clamp<std::int64_t>(most_groups, 1, tuning_.units * tuning_.keyed_groups);
  layout.share = threads * ceil_div(layout.tiles, threads * groups);
  layout.splits = layout.groups = ceil_div(layout.tiles, layout.share);
}

// At least sizeof(oa_item) in kernels/keyed_items.h.
std::int64_t Planner::item_bytes() const {
  if (analysis_.handed_over.empty() && plan_.variant.narrow) return sizeof(std::int32_t);
  return word_bytes * (1 + std::ssize(analysis_.handed_over));
}

void Planner::plan_keyed() {
  const std::int64_t threads = tuning_.keyed_group_size;
  const int size =
      power_within(std::min<std::int64_t>(tile_size(0, tuning_.map_bytes), tuning_.max_rows),
                   tuning_.table_bytes / 2 / (threads * item_bytes()));
  Tile& tile = plan_.variant.tile;
  if (rows_ >= tuning_.saturation() * size) {
    tile.inner = {analysis_.last_axis(0), 1, size, static_cast<int>(tuning_.warp)};
  }
  Layout layout{.tiles = tile_count(program_, launch_, 0, tile), .bins = launch_.bins};

  std::int64_t widest = 1;
  std::int64_t copy_bytes = 0;
  for (const KeyedOutput& output : analysis_.outputs) {
    widest = std::max(widest, columns(output));
    copy_bytes += launch_.bins * columns(output) * analysis_.bytes(output.value);
  }
  const std::int64_t room = tuning_.table_bytes - threads * tile.size() * item_bytes() -
                            word_bytes * std::ssize(analysis_.outputs);
  layout.rows = launch_.bins * widest;
  // More copies than it takes to busy every thread would only crowd other groups out.
  layout.copies = power_within(room / copy_bytes, power_covering(ceil_div(threads, widest)));
  if (copy_bytes > room || launch_.bins > max_table_bins ||
      layout.copies * widest < std::min(threads, tuning_.min_table_threads)) {
    return plan_atomics(layout);
  }
  plan_tables(layout);
}

void Planner::plan_tables(Layout layout) {
  plan_.variant.schedule = Schedule::keyed_tables;
  share_items(layout, max_partial_bytes / (count_sums() * word_bytes));
  const std::int64_t threads = tuning_.keyed_group_size;
  const std::int64_t batch = threads * plan_.variant.tile.size();
  layout.period = threads * std::max<std::int64_t>(items_per_table * layout.copies / batch, 1);
  if (batch > threads || threads == 1) plan_.variant.copies = static_cast<int>(layout.copies);
  for (const KeyedOutput& output : analysis_.outputs) {
    const std::int64_t sums = launch_.bins * columns(output);
    const std::int64_t bytes = sums * layout.copies * analysis_.bytes(output.value);
    plan_.local_bytes += ceil_div(bytes, word_bytes) * word_bytes;
    plan_.scratch_bytes += sums * layout.splits * word_bytes;
  }
  plan_.local_bytes = std::max(plan_.local_bytes, threads * total_bytes(analysis_));
  plan_.add(phase_partial, layout);

  // A group's totals lie side by side, so threads that share a sector take adjacent sums.
  Layout finish{.splits = layout.splits, .rows = layout.rows, .turns = 1};
  finish.members = power_within(layout.rows / tuning_.units, std::min(threads, totals_per_sector));
  finish.lanes = threads / finish.members;
  finish.groups = finish.row_groups = ceil_div(finish.rows, finish.members);
  finish.bins = layout.bins;
  plan_.add(phase_finish, finish);
}

void Planner::plan_atomics(Layout layout) {
  plan_.variant.schedule = Schedule::keyed_atomic;
  share_items(layout, tuning_.max_groups);
  // Each word leaves room for the carries of all the items. Together, the words must hold a
  // significand and as many bits again as truncating every item can spoil.
  const int headroom = std::max(ceil_log2(rows_), 1);
  layout.digit_bits = 63 - headroom;
  for (const KeyedOutput& output : analysis_.outputs) {
    const int dtype = program_[output.value].dtype;
    if (!abi::is_float(dtype)) continue;
    const int precision = dtype == OA_FLOAT32 ? std::numeric_limits<float>::digits
                                              : std::numeric_limits<double>::digits;
    layout.digits = std::max(
        {layout.digits, std::int64_t{2}, ceil_div(precision + headroom, layout.digit_bits)});
  }
  const std::int64_t all_sums = count_sums();
  layout.copies = power_within(uncontended_sums / all_sums, std::min(layout.groups, max_copies));
  for (const KeyedOutput& output : analysis_.outputs) {
    const std::int64_t sums = launch_.bins * columns(output);
    layout.sum_words += abi::is_float(program_[output.value].dtype)
                            ? sums * layout.copies * layout.digits + ceil_div(sums, 2)
                            : sums * layout.copies;
  }
  const bool measures = layout.digits > 0;
  const bool keeps = measures && analysis_.loops[0].has_reductions_inside &&
                     rows_ <= tuning_.scratch_bytes / item_bytes();
  layout.keeps_items = keeps ? 1 : 0;
  plan_.scratch_bytes = layout.sum_words * word_bytes + (keeps ? rows_ * item_bytes() : 0);

  Layout sweep = layout;
  sweep.groups = std::min(ceil_div(all_sums, tuning_.keyed_group_size * tuning_.min_share),
                          tuning_.target_groups());
  plan_.add(phase_clear, sweep);
  if (measures) plan_.add(phase_measure, layout);
  plan_.add(phase_partial, layout);
  plan_.add(phase_finish, sweep);
}

}  // namespace omniarray::sdk::gpu
