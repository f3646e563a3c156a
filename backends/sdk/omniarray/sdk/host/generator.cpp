#include <omniarray/sdk/host/compiler.hpp>
#include <omniarray/sdk/host/generator.hpp>
#include <omniarray/sdk/host/writer.hpp>
#include <omniarray/sdk/scalar_source.hpp>

#include "embedded/calls.h.hpp"
#include "embedded/skeleton.h.hpp"
#include "embedded/task.h.hpp"
#include "embedded/user_totals.h.hpp"

namespace omniarray::sdk::host {

CompiledKernel compile_schedule(const Schedule& schedule) {
  const Program& program = schedule.program;
  const bool has_calls = program.has_calls();
  const std::string calls =
      fill(embedded::calls_h, {{"$has_user_total", program.user.combine.empty() ? "0" : "1"},
                               {"$totals", embedded::user_totals_h}});
  const std::string source =
      fill(embedded::skeleton_h,
           {{"$user", has_calls ? user_source(program, true) : ""},
            {"$task", embedded::task_h},
            {"$bodies", bodies_source(program, 1U << OA_FLOAT64)},
            {"$width", std::to_string(schedule.lanes.width)},
            {"$position_type", schedule.lanes.has_wide_positions ? "oa_i64" : "oa_i32"},
            {"$unroll", schedule.loops.size() > 1 ? "8" : "2"},
            {"$calls", has_calls ? calls : ""},
            {"$body", Writer(schedule).body()}});
  using Run = decltype(CompiledKernel::run);
  if (!has_calls) return {reinterpret_cast<Run>(load_kernel(program.name, source)), nullptr};
  const Entries entries = load_user_code(program.name, source, UserCodeKind::program);
  return {reinterpret_cast<Run>(entries[0]),
          reinterpret_cast<decltype(CompiledKernel::merge)>(entries[1])};
}

}  // namespace omniarray::sdk::host
