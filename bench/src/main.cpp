// oa-bench: times each workload on the default device, and checks its result.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <exception>
#include <utility>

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

int run() {
  const oa::DeviceInfo& device = oa::default_device().info();
  benchmark::AddCustomContext("device", device.id);
  benchmark::AddCustomContext("device_name", device.name);
  benchmark::AddCustomContext("device_kind", device.kind == oa::DeviceKind::gpu ? "gpu" : "cpu");

  Runner runner;
  for (const auto& rows : {array_rows(device.kind), pairwise_rows(device.kind)}) {
    for (const Row& row : rows) {
      const std::string name = fmt::format("{}/{}", row.name, fmt::join(row.sizes, "x"));
      benchmark::RegisterBenchmark(
          name.c_str(), [&runner, row](benchmark::State& state) { runner.measure(state, row); })
          ->UseRealTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
  const bool matched = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return matched && !runner.failed() ? 0 : 1;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  // Defaults go first, so that the command line overrides them.
  std::string defaults[] = {"--benchmark_repetitions=7", "--benchmark_min_time=0.03",
                            "--benchmark_display_aggregates_only=true"};
  std::vector<char*> arguments(argv, argv + argc);
  for (std::string& flag : defaults) arguments.insert(arguments.begin() + 1, flag.data());
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  try {
    return bench::run();
  } catch (const std::exception& error) {
    fmt::print(stderr, "oa-bench: {}\n", error.what());
    return 1;
  }
}
