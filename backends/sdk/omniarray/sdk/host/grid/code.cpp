#include <fmt/core.h>
#include <link.h>

#include <boost/context/detail/fcontext.hpp>
#include <omniarray/sdk/host/compiler.hpp>
#include <omniarray/sdk/host/grid/code.hpp>
#include <omniarray/sdk/host/grid/stacks.hpp>
#include <omniarray/sdk/opencl_c/prelude.hpp>
#include <span>

#include "embedded/grid_skeleton.h.hpp"
#include "embedded/grid_task.h.hpp"

namespace omniarray::sdk::host {
namespace {

using Entry = void (*)(const oa_grid_task*);

Entry compile(const GridSource& source, bool is_wide) {
  std::string loads;
  std::string arguments;
  for (std::size_t n = 0; n < source.parameters.size(); ++n) {
    loads += fmt::format("OA_LOAD({}) ", n);
    arguments += fmt::format(", oa_argument_{}", n);
  }
  const std::string text =
      fill(embedded::grid_skeleton_h, {{"$task", embedded::grid_task_h},
                                       {"$uses_barriers", source.uses_barriers() ? "1" : "0"},
                                       {"$is_wide", is_wide ? "1" : "0"},
                                       {"$text", with_prelude(source.text)},
                                       {"$load_arguments", loads},
                                       {"$arguments", arguments}});
  std::string flags =
      (source.flags & OA_SOURCE_NO_CONTRACTION) != 0 ? "-ffp-contract=off" : "-ffp-contract=fast";
  if ((source.flags & OA_SOURCE_RELAXED_MATH) != 0) {
    flags += " -fassociative-math -freciprocal-math -fno-signed-zeros";
  }
#if defined(__x86_64__)
  // A kernel's own loops tend to be short, or to take their vectors apart to sum them in order.
  if (has_loop(source.text)) flags += " -mprefer-vector-width=256";
#endif
  return reinterpret_cast<Entry>(load_user_code(source.name, text, UserCodeKind::grid, flags)[0]);
}

/// The size of the thread-local variables of the library that holds `entry`.
std::size_t thread_local_bytes(Entry entry) {
  struct Search {
    std::uintptr_t address;
    std::size_t bytes;
  } search{reinterpret_cast<std::uintptr_t>(entry), 0};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* context) {
        auto& [address, bytes] = *static_cast<Search*>(context);
        bool holds_it = false;
        bytes = 0;
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          if (segment.p_type == PT_TLS) bytes = segment.p_memsz;
          holds_it |= segment.p_type == PT_LOAD &&
                      address - library->dlpi_addr - segment.p_vaddr < segment.p_memsz;
        }
        return holds_it ? 1 : 0;
      },
      &search);
  return search.bytes;
}

/// Address space for a frame of any likely size.
std::unique_ptr<Stacks> vast_stack() {
  for (std::size_t bytes = std::size_t{1} << 36; bytes > std::size_t{1} << 24; bytes /= 8) {
    try {
      return std::make_unique<Stacks>(1, bytes);
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
  throw std::bad_alloc();
}

}  // namespace

GridSource::GridSource(const oa_source& source)
    : name(source.name),
      text(source.text),
      flags(source.flags),
      parameters(source.parameters, source.parameters + source.parameter_count) {}

GridCode::GridCode(const GridSource& source, bool is_wide)
    : entry_(compile(source, is_wide)),
      frame_bytes_(measure_frame()),
      local_bytes_(thread_local_bytes(entry_)) {}

void GridCode::run(oa_grid_task& task) const {
  // Boost's fiber class would put a call between the kernel and the switch, and the return from
  // that call would be mispredicted at every barrier.
  namespace context = boost::context::detail;
  static_assert(sizeof(oa_transfer) == sizeof(context::transfer_t));
  using Function = void (*)();
  task.make_context = reinterpret_cast<decltype(task.make_context)>(
      reinterpret_cast<Function>(context::make_fcontext));
  task.jump =
      reinterpret_cast<decltype(task.jump)>(reinterpret_cast<Function>(context::jump_fcontext));
  entry_(&task);
}

std::size_t GridCode::measure_frame() const {
  const std::unique_ptr<Stacks> stack = vast_stack();
  char* end = nullptr;
  oa_grid_task task{.boxes = {1, 1, 1},
                    .stacks = stack->tops(),
                    .stack_bytes = stack->bytes(),
                    .frame_end = &end};
  run(task);
  return stack->tops()[0] - end;
}

}  // namespace omniarray::sdk::host
