// oa-bench: times each workload, or each function, on the default device.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <exception>
#include <utility>

#include "functions/cases.hpp"
#include "workload.hpp"

namespace bench {
namespace {

/// Google Benchmark calls a row many times. This prepares and checks it once, and holds the inputs
/// of one row at a time.
class Runner {
 public:
  void measure(benchmark::State& state, const Row& row) {
    try {
      if (row.name != name_) prepare(row);
      if (error_.empty()) time(state);
    } catch (const std::exception& error) {
      error_ = error.what();
      failed_ = true;
    }
    if (!error_.empty()) state.SkipWithError(error_.c_str());
  }

  [[nodiscard]] bool failed() const { return failed_; }

 private:
  void prepare(const Row& row) {
    name_ = row.name;
    error_.clear();
    checked_ = false;
    workload_ = {};
    oa::default_device().trim_memory();
    workload_ = row.prepare(row.sizes);
    // The first runs compile kernels and fill the memory pool.
    for (int i = 0; i < 2; ++i) workload_.run().wait();
  }

  void time(benchmark::State& state) {
    oa::Array result;
    while (state.KeepRunningBatch(workload_.steps)) {
      result = workload_.run();
      result.wait();
    }
    state.SetBytesProcessed(state.iterations() * workload_.bytes);
    if (!std::exchange(checked_, true)) workload_.check(result);
  }

  std::string name_;
  std::string error_;
  Workload workload_;
  bool checked_ = false;
  bool failed_ = false;
};

void register_workloads(Runner& runner, oa::DeviceKind kind) {
  for (const auto& rows : {array_rows(kind), pairwise_rows(kind)}) {
    for (const Row& row : rows) {
      const std::string name = fmt::format("{}/{}", row.name, fmt::join(row.sizes, "x"));
      benchmark::RegisterBenchmark(
          name.c_str(), [&runner, row](benchmark::State& state) { runner.measure(state, row); })
          ->UseRealTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
}

void print_help() {
  fmt::print(
      "oa-bench              times each workload, and checks its result\n"
      "oa-bench --functions  times each function at a small and a large size\n"
      "oa-bench --results    writes the results of the cases of functions that standard input\n"
      "                      lists, for compare.py to check\n\n");
  benchmark::PrintDefaultHelp();
}

int run(bool has_functions) {
  const oa::DeviceInfo& device = oa::default_device().info();
  benchmark::AddCustomContext("device", device.id);
  benchmark::AddCustomContext("device_name", device.name);
  benchmark::AddCustomContext("device_kind", device.kind == oa::DeviceKind::gpu ? "gpu" : "cpu");

  Runner runner;
  has_functions ? register_function_cases() : register_workloads(runner, device.kind);
  const bool matched = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return matched && !runner.failed() && !a_function_case_failed() ? 0 : 1;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  std::vector<char*> arguments(argv, argv + argc);
  const bool has_functions = std::erase(arguments, std::string_view("--functions")) > 0;
  const bool wants_results = std::erase(arguments, std::string_view("--results")) > 0;
  // Defaults go first, so that the command line overrides them.
  std::string defaults[] = {
      has_functions ? "--benchmark_repetitions=5" : "--benchmark_repetitions=7",
      has_functions ? "--benchmark_min_time=0.0005" : "--benchmark_min_time=0.03",
      "--benchmark_display_aggregates_only=true"};
  for (std::string& flag : defaults) arguments.insert(arguments.begin() + 1, flag.data());
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data(), bench::print_help);
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  try {
    if (!wants_results) return bench::run(has_functions);
    bench::dump_function_results();
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "oa-bench: {}\n", error.what());
    return 1;
  }
}
