// The example backend with one thing wrong, or with the least that a backend may have. The build
// renames the example's entry point, and defines `plugin_name`, which chooses the fault.
#include <omniarray/plugin.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "watch.hpp"

extern "C" const oa_plugin* sound_plugin_entry();
extern "C" const char plugin_name[];

namespace {

const oa_plugin& sound = *sound_plugin_entry();

/// What the faults need to know of a program, which a launch does not repeat.
struct Facts {
  std::uint32_t kind;
  std::uint32_t axis_count;
  std::uint32_t access_count;
  std::vector<oa_slot> slots;
  bool is_fill;
  bool takes_extreme;
};

std::mutex mutex;
std::map<oa_kernel*, Facts> known;

Facts facts_of(oa_kernel* kernel) {
  const std::scoped_lock lock(mutex);
  return known.at(kernel);
}

oa_status compile_and_note(oa_device* device, const oa_unit* unit, oa_kernel** kernel,
                           oa_error* error) {
  const oa_status status = sound.compile(device, unit, kernel, error);
  if (status != OA_OK || unit->tag != OA_UNIT_PROGRAM) return status;
  const auto& program = *static_cast<const oa_program*>(unit->content);
  const oa_instruction* code = program.instructions;
  const auto is_extreme = [](const oa_instruction& step) {
    return step.opcode == OA_OP_REDUCE && step.combiner == OA_COMBINE_MAX;
  };
  const std::scoped_lock lock(mutex);
  known[*kernel] = {program.kind,
                    program.axis_count,
                    program.access_count,
                    {program.slots, program.slots + program.slot_count},
                    program.instruction_count == 2 && code[0].opcode == OA_OP_SCALAR,
                    std::any_of(code, code + program.instruction_count, is_extreme)};
  return OA_OK;
}

/// Except where a negative stride would then lead out of the buffer.
oa_status launch_without_offsets(oa_device* device, oa_kernel* kernel, const oa_launch* launch,
                                 oa_error* error) {
  const Facts facts = facts_of(kernel);
  const std::vector<std::int64_t> zeros(facts.access_count);
  oa_launch wrong = *launch;
  if (std::none_of(wrong.strides, wrong.strides + facts.access_count * facts.axis_count,
                   [](std::int64_t stride) { return stride < 0; })) {
    wrong.offsets = zeros.data();
  }
  return sound.launch(device, kernel, &wrong, error);
}

/// Runs only whole blocks of 256 in a long program of this kind with one axis.
template <oa_program_kind kind>
oa_status launch_without_tail(oa_device* device, oa_kernel* kernel, const oa_launch* launch,
                              oa_error* error) {
  const Facts facts = facts_of(kernel);
  std::vector<std::int64_t> extents(launch->extents, launch->extents + facts.axis_count);
  if (facts.kind == kind && !facts.is_fill) {
    for (std::int64_t& extent : extents) extent -= extent > 1024 ? extent % 256 : 0;
  }
  oa_launch wrong = *launch;
  wrong.extents = extents.data();
  return sound.launch(device, kernel, &wrong, error);
}

/// A maximum is never NaN, as if it were taken with fmax.
oa_status launch_without_nan(oa_device* device, oa_kernel* kernel, const oa_launch* launch,
                             oa_error* error) {
  const Facts facts = facts_of(kernel);
  const oa_status status = sound.launch(device, kernel, launch, error);
  for (std::size_t slot = 0; facts.takes_extreme && slot < facts.slots.size(); ++slot) {
    if (facts.slots[slot].written == 0 || facts.slots[slot].dtype != OA_FLOAT32) continue;
    float first = 0;
    sound.download(device, &first, launch->buffers[slot], 0, sizeof first, error);
    first = std::isnan(first) ? 9 : first;
    sound.upload(device, launch->buffers[slot], 0, &first, sizeof first, error);
  }
  return status;
}

/// Trusts new memory to be zero, as the system's often is.
oa_status launch_without_clearing(oa_device* device, oa_kernel* kernel, const oa_launch* launch,
                                  oa_error* error) {
  if (facts_of(kernel).is_fill && launch->scalars[0] == 0) return OA_OK;
  return sound.launch(device, kernel, launch, error);
}

/// Copies above this size return when they are half done. The pool's poison comes in pieces of it.
constexpr std::uint64_t long_copy = 1 << 20;

/// The second half of an upload. The next download runs it, so that the race is always lost.
std::function<void(oa_error*)> unfinished;

oa_status upload_half(oa_device* device, oa_buffer* target, std::uint64_t offset,
                      const void* source, std::uint64_t bytes, oa_error* error) {
  const std::uint64_t done = bytes > long_copy ? bytes / 2 : bytes;
  if (done < bytes) {
    unfinished = [=](oa_error* later) {
      const char* rest = static_cast<const char*>(source) + done;
      sound.upload(device, target, offset + done, rest, bytes - done, later);
    };
  }
  return sound.upload(device, target, offset, source, done, error);
}

oa_status download_after_upload(oa_device* device, void* target, oa_buffer* source,
                                std::uint64_t offset, std::uint64_t bytes, oa_error* error) {
  if (unfinished) std::exchange(unfinished, nullptr)(error);
  return sound.download(device, target, source, offset, bytes, error);
}

oa_status download_half(oa_device* device, void* target, oa_buffer* source, std::uint64_t offset,
                        std::uint64_t bytes, oa_error* error) {
  const std::uint64_t done = bytes > long_copy ? bytes / 2 : bytes;
  return sound.download(device, target, source, offset, done, error);
}

oa_status download_from_start(oa_device* device, void* target, oa_buffer* source,
                              std::uint64_t /*offset*/, std::uint64_t bytes, oa_error* error) {
  return sound.download(device, target, source, 0, bytes, error);
}

template <std::uint32_t dtypes, std::uint32_t dialects = 0>
oa_status describe_with(std::uint32_t index, oa_device_info* info, oa_error* error) {
  const oa_status status = sound.describe_device(index, info, error);
  info->dtypes &= dtypes;
  info->dialects &= dialects;
  return status;
}

constexpr std::uint32_t required_types = 1U << OA_BOOL | 1U << OA_INT32 | 1U << OA_INT64 |
                                         1U << OA_UINT32 | 1U << OA_UINT64 | 1U << OA_FLOAT32;

/// The least that a backend may have.
oa_status describe_modestly(std::uint32_t index, oa_device_info* info, oa_error* error) {
  const oa_status status = describe_with<required_types>(index, info, error);
  info->max_loop_depth = 1;
  info->max_argument_bytes = 1024;
  return status;
}

oa_plugin spoiled(std::string_view fault) {
  oa_plugin table = sound;
  table.name = fault.data();
  table.compile = compile_and_note;
  if (fault == "ignores_offset") table.launch = launch_without_offsets;
  if (fault == "ignores_copy_offset") table.download = download_from_start;
  if (fault == "drops_map_tail") table.launch = launch_without_tail<OA_PROGRAM_MAP>;
  if (fault == "drops_reduce_tail") table.launch = launch_without_tail<OA_PROGRAM_REDUCE>;
  if (fault.ends_with("loses_nan")) table.launch = launch_without_nan;
  if (fault == "skips_zeros") table.launch = launch_without_clearing;
  if (fault == "early_download") table.download = download_half;
  if (fault == "early_upload") {
    table.upload = upload_half;
    table.download = download_after_upload;
  }
  if (fault == "has_nothing") table.describe_device = describe_with<0>;
  if (fault == "no_float64") table.describe_device = describe_with<~(1U << OA_FLOAT64), ~0U>;
  if (fault.starts_with("modest")) {
    table.describe_device = describe_modestly;
    table.record_event = nullptr;
  }
  if (fault == "no_float64" || fault == "modest") hold_to_declaration(table);
  if (fault == "sound") list_what_is_unused(table);
  return table;
}

}  // namespace

const oa_plugin* oa_plugin_entry() {
  static const oa_plugin table = spoiled(plugin_name);
  return &table;
}
