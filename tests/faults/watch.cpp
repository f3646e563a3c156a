#include "watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <omniarray/abi/tables.hpp>
#include <omniarray/abi/text.hpp>
#include <set>
#include <span>
#include <string>

namespace {

oa_plugin inner;

std::span<const oa_instruction> instructions_of(const oa_program& program) {
  return {program.instructions, program.instruction_count};
}

/// Empty if the program is within them.
std::string broken_limit(const oa_program& program, const oa_device_info& info) {
  for (const oa_instruction& step : instructions_of(program)) {
    const bool has_type = step.opcode != OA_OP_LOOP && step.opcode != OA_OP_END;
    if (has_type && step.dtype < OA_FIRST_USER_TYPE && (info.dtypes >> step.dtype & 1U) == 0) {
      return fmt::format("type {}", omniarray::abi::type_row(step.dtype).name);
    }
  }
  for (const oa_loop& loop : std::span(program.loops, program.loop_count)) {
    std::uint32_t depth = 0;
    for (int parent = loop.parent; parent != OA_NONE; parent = program.loops[parent].parent)
      ++depth;
    if (depth > info.max_loop_depth) return fmt::format("depth {}", depth);
  }
  const std::size_t bytes =
      8 * (program.slot_count + program.axis_count + program.access_count + program.scalar_count +
           std::count(program.strides, program.strides + program.access_count * program.axis_count,
                      OA_DYNAMIC));
  return bytes > info.max_argument_bytes ? fmt::format("{} bytes of arguments", bytes) : "";
}

oa_status compile_strictly(oa_device* device, const oa_unit* unit, oa_kernel** kernel,
                           oa_error* error) {
  static const oa_device_info declared = [&] {
    oa_device_info info = {.struct_size = sizeof info};
    inner.describe_device(0, &info, error);
    return info;
  }();
  const std::string broken =
      unit->tag == OA_UNIT_PROGRAM
          ? broken_limit(*static_cast<const oa_program*>(unit->content), declared)
          : "";
  if (broken.empty()) return inner.compile(device, unit, kernel, error);
  omniarray::abi::copy_text(error->message, "the core sent what was not declared: " + broken);
  error->cure[0] = '\0';
  return OA_COMPILE_FAILED;
}

std::mutex mutex;
auto& unused = *new std::set<std::string>;  // slots are called until the process ends

void note(const std::string& name) {
  const std::scoped_lock lock(mutex);
  unused.erase(name);
}

std::string opcode_name(int opcode) {
  if (opcode >= OA_OP_FIRST_STRUCTURAL) return fmt::format("opcode {:#x}", opcode);
  return fmt::format("operation {}", omniarray::abi::operations.at(opcode).name);
}

oa_status compile_and_note(oa_device* device, const oa_unit* unit, oa_kernel** kernel,
                           oa_error* error) {
  note(fmt::format("unit {}", unit->tag));
  if (unit->tag == OA_UNIT_PROGRAM) {
    const auto& program = *static_cast<const oa_program*>(unit->content);
    note(fmt::format("kind {}", program.kind));
    for (const oa_instruction& step : instructions_of(program)) {
      note(opcode_name(step.opcode));
      note(fmt::format("type {}", step.dtype));
      if (step.opcode == OA_OP_REDUCE) note(fmt::format("reduction {}", step.combiner));
      if (step.opcode == OA_OP_SCAN) note(fmt::format("scan {}", step.combiner));
      if (step.opcode == OA_OP_STORE && step.operands[1] != OA_NONE) {
        note(fmt::format("store {}", step.combiner));
      }
    }
  }
  return inner.compile(device, unit, kernel, error);
}

void expect(const char* what, std::initializer_list<int> numbers) {
  for (const int number : numbers) unused.insert(fmt::format("{} {}", what, number));
}

}  // namespace

void hold_to_declaration(oa_plugin& table) {
  inner = table;
  table.compile = compile_strictly;
}

void list_what_is_unused(oa_plugin& table) {
  inner = table;
  table.compile = compile_and_note;
#define OA_WATCH(slot)                 \
  unused.insert("slot " #slot);        \
  table.slot = [](auto... arguments) { \
    note("slot " #slot);               \
    return inner.slot(arguments...);   \
  };
  OA_WATCH(list_devices)
  OA_WATCH(describe_device)
  OA_WATCH(open_device)
  OA_WATCH(allocate)
  OA_WATCH(deallocate)
  OA_WATCH(upload)
  OA_WATCH(download)
  OA_WATCH(launch)
  OA_WATCH(release_kernel)
  OA_WATCH(synchronize)
  OA_WATCH(record_event)
  OA_WATCH(elapsed)
  OA_WATCH(query_event)
  OA_WATCH(release_event)
  OA_WATCH(extension)
  OA_WATCH(launch_grid)
#undef OA_WATCH

  for (int opcode = 0; opcode < OA_OPERATION_COUNT; ++opcode) unused.insert(opcode_name(opcode));
  for (int opcode = OA_OP_FIRST_STRUCTURAL; opcode <= OA_OP_CALL; ++opcode) {
    unused.insert(opcode_name(opcode));
  }
  for (int dtype = 0; dtype < OA_DTYPE_COUNT; ++dtype) expect("type", {dtype});
  for (int combiner = 0; combiner <= OA_COMBINE_USER; ++combiner) expect("reduction", {combiner});
  expect("scan",
         {OA_COMBINE_SUM, OA_COMBINE_PRODUCT, OA_COMBINE_MIN, OA_COMBINE_MAX, OA_COMBINE_USER});
  expect("store", {OA_STORE_ANY, OA_STORE_GREATEST});
  expect("kind", {OA_PROGRAM_MAP, OA_PROGRAM_REDUCE, OA_PROGRAM_SCAN, OA_PROGRAM_KEYED});
  expect("unit", {OA_UNIT_PROGRAM, OA_UNIT_SOURCE});
  std::atexit([] {
    const std::scoped_lock lock(mutex);
    fmt::print(stderr, "unused: {}\n", unused.size());
    for (const std::string& name : unused) fmt::print(stderr, "  {}\n", name);
  });
}
