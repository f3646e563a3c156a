#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/gpu/integers.hpp>
#include <omniarray/sdk/gpu/tuning.hpp>
#include <sstream>

namespace omniarray::sdk::gpu {
namespace {

struct Entry {
  std::string_view name;
  std::int64_t Tuning::*member;
  std::int64_t on_gpu;
  std::int64_t on_cpu;
};

constexpr std::array entries{
#define OA_X(name, gpu, cpu) Entry{#name, &Tuning::name, gpu, cpu},
    OA_TUNING(OA_X)
#undef OA_X
};

void choose_column(Tuning& tuning, bool cpu) {
  for (const Entry& entry : entries) tuning.*entry.member = cpu ? entry.on_cpu : entry.on_gpu;
}

void apply_change(Tuning& tuning, std::string_view change) {
  if (change == "gpu" || change == "cpu") return choose_column(tuning, change == "cpu");
  const std::size_t equals = change.find('=');
  const auto* entry = std::ranges::find(entries, change.substr(0, equals), &Entry::name);
  const std::string_view digits = change.substr(equals + 1);
  std::int32_t value = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), value).ptr;
  if (entry == entries.end() || end != digits.end() || value < 1 || value > 1 << 30) {
    std::string names;
    for (const Entry& known : entries) names += fmt::format(" {}", known.name);
    throw Failure(
        OA_FAILED,
        fmt::format("OMNIARRAY_GPU_TUNING: cannot read '{}'; the names are{}", change, names),
        "write gpu, cpu or NAME=VALUE, with a value from 1 to 2^30");
  }
  tuning.*entry->member = value;
}

}  // namespace

Tuning tuning_for(const Hardware& hardware) {
  Tuning tuning;
  choose_column(tuning, hardware.is_cpu);
  std::istringstream changes(setting("GPU_TUNING"));
  for (std::string change; std::getline(changes, change, ',');) apply_change(tuning, change);

  if (tuning.units == 0) tuning.units = std::max<std::int64_t>(hardware.units, 1);
  tuning.group_size = power_within(tuning.group_size, hardware.max_group_size);
  tuning.keyed_group_size = power_within(tuning.keyed_group_size, hardware.max_group_size);
  tuning.warp = power_within(tuning.warp, std::min(tuning.group_size, tuning.keyed_group_size));
  tuning.pack_bytes = power_within(tuning.pack_bytes, hardware.is_cpu ? 64 : 16);
  // Drivers keep a little local memory for themselves.
  tuning.table_bytes = std::min(tuning.table_bytes, hardware.local_bytes - 1024);
  return tuning;
}

}  // namespace omniarray::sdk::gpu
