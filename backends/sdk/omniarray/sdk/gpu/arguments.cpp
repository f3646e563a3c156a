#include <fmt/core.h>

#include <omniarray/sdk/gpu/arguments.hpp>
#include <omniarray/sdk/scalar_source.hpp>

namespace omniarray::sdk::gpu {
namespace {

constexpr std::size_t max_dividers = 8;
constexpr std::size_t layout_words = sizeof(Layout) / sizeof(std::int64_t);
// The core does not count reciprocals, so they only fill the 1024 bytes that every driver takes.
constexpr std::size_t spare_words = (1024 - Arguments::overhead_bytes) / sizeof(std::int64_t);
// The last two are the pointers to scratch and local memory.
static_assert((layout_words + max_dividers + 2) * sizeof(std::int64_t) <=
              Arguments::overhead_bytes);

// Division by an invariant (Granlund and Montgomery): the multiplier low, the shift high.
std::int64_t divider(std::int64_t divisor) {
  if (divisor > INT32_MAX) return 0;  // only narrow kernels read it
  const std::int64_t shift = ceil_log2(divisor);
  return ((((std::int64_t{1} << shift) - divisor) << 32) / divisor + 1) | shift << 32;
}

std::string word_for(int entry, const std::vector<int>& entries, int first_word) {
  const auto found = std::ranges::find(entries, entry);
  if (found == entries.end()) return {};
  return fmt::format("a.word[{}]", first_word + (found - entries.begin()));
}

std::string pointer_type(const oa_slot& slot) {
  return fmt::format("OA_GLOBAL {}{}*", slot.written != 0 ? "" : "const ", type_name(slot.dtype));
}

}  // namespace

Arguments::Arguments(const Analysis& analysis) : program_(analysis.program) {
  for (int n = 0; n < std::ssize(program_.strides); ++n) {
    if (program_.strides[n] == OA_DYNAMIC) dynamic_strides_.push_back(n);
  }
  for (const oa_loop& loop : program_.loops) {
    for (int n = 1; n < loop.axis_count && divided_axes_.size() < max_dividers; ++n) {
      divided_axes_.push_back(loop.first_axis + n);
    }
  }
  first_scalar_ =
      program_.axis_count() + program_.access_count() + static_cast<int>(dynamic_strides_.size());
  first_divider_ = first_scalar_ + program_.scalar_count;
  first_reciprocal_ = first_divider_ + static_cast<int>(divided_axes_.size());
  for (const int value : analysis.divisors) {
    if (first_reciprocal_ + divisors_.size() + program_.slots.size() >= spare_words) break;
    divisors_.push_back(value);
  }
}

std::vector<std::int64_t> Arguments::pack(const oa_launch& launch, const Tile& tile) const {
  std::vector<std::int64_t> block(layout_words + first_reciprocal_ + divisors_.size());
  auto next = std::copy_n(launch.extents, program_.axis_count(), block.begin() + layout_words);
  next = std::copy_n(launch.offsets, program_.access_count(), next);
  for (const int position : dynamic_strides_) *next++ = launch.strides[position];
  next = std::copy_n(launch.scalars, program_.scalar_count, next);
  for (const int axis : divided_axes_) *next++ = divider(tile.radix(axis, launch.extents[axis]));
  for (const int value : divisors_) {
    const oa_scalar divisor = launch.scalars[program_[value].index];
    *next++ = divisor == 0 ? 0 : static_cast<std::int64_t>(UINT64_MAX / divisor);
  }
  return block;
}

std::string Arguments::type_source() const {
#define OA_X(name) "  oa_i64 " #name ";\n"
  return fmt::format("typedef struct {{\n{}  oa_i64 word[{}];\n}} oa_arguments;\n", OA_LAYOUT(OA_X),
                     first_reciprocal_ + divisors_.size());
#undef OA_X
}

std::string Arguments::slots_source() const {
  std::string text;
  for (std::size_t slot = 0; slot < program_.slots.size(); ++slot) {
    text += fmt::format("{} b{}, ", pointer_type(program_.slots[slot]), slot);
  }
  return text;
}

std::string Arguments::names_source() const {
  std::string text;
  int word = 0;
  for (int axis = 0; axis < program_.axis_count(); ++axis, ++word) {
    const std::int64_t extent = program_.extents[axis];
    text += extent == OA_DYNAMIC
                ? fmt::format("const oa_index e{} = (oa_index)a.word[{}];\n", axis, word)
                : fmt::format("const oa_index e{} = {};\n", axis, extent);
  }
  for (int access = 0; access < program_.access_count(); ++access, ++word) {
    const int slot = program_.access_slots[access];
    text += slot == OA_NONE ? fmt::format("const oa_i64 m{} = a.word[{}];\n", access, word)
                            : fmt::format("{} const m{} = b{} + a.word[{}];\n",
                                          pointer_type(program_.slots[slot]), access, slot, word);
  }
  for (const int position : dynamic_strides_) {
    text += fmt::format("const oa_index s{}_{} = (oa_index)a.word[{}];\n",
                        position / program_.axis_count(), position % program_.axis_count(), word++);
  }
  return text;
}

std::string Arguments::scalar_source(int scalar) const {
  return fmt::format("a.word[{}]", first_scalar_ + scalar);
}

std::string Arguments::divider_source(int axis) const {
  return word_for(axis, divided_axes_, first_divider_);
}

std::string Arguments::reciprocal_source(int value) const {
  return word_for(value, divisors_, first_reciprocal_);
}

}  // namespace omniarray::sdk::gpu
