#include "cases.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "table.hpp"

namespace bench {
namespace {

struct Case {
  std::string name;
  decltype(FunctionRow::call) call;
  oa::DType dtype;
  std::int64_t size;
};

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const auto& rows : {elementwise_rows(), structure_rows()}) {
    for (const FunctionRow& row : rows) {
      for (const oa::DType dtype : row.dtypes) {
        if (!oa::default_device().supports(dtype)) continue;
        for (const std::int64_t size : {1000, 1'000'000}) {
          cases.push_back(
              {fmt::format("{}/{}/{}", row.name, name(dtype), size), row.call, dtype, size});
        }
      }
    }
  }
  return cases;
}

bool has_failed = false;

void measure(benchmark::State& state, const Case& chosen) {
  // Google Benchmark calls a case many times in a row, and only the first must warm it up.
  static std::string current;
  static std::optional<Scratch> scratch;
  try {
    const Inputs& inputs = inputs_for(chosen.dtype, chosen.size);
    if (current != chosen.name) {
      scratch.emplace(inputs);
      for (int i = 0; i < 2; ++i) chosen.call(inputs, *scratch).wait();
      current = chosen.name;
    }
    while (state.KeepRunning()) chosen.call(inputs, *scratch).wait();
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
    has_failed = true;
  }
}

std::string record_of(const Case& chosen) {
  nlohmann::json header = {{"name", chosen.name}, {"arrays", nlohmann::json::array()}};
  std::string elements;
  try {
    const Inputs& inputs = inputs_for(chosen.dtype, chosen.size);
    Scratch scratch(inputs);
    const Result result = chosen.call(inputs, scratch);
    result.wait();
    header["number"] = result.number;
    for (const oa::Array& array : result.arrays) {
      const std::size_t start = elements.size();
      elements.resize(start + array.size() * item_size(array.dtype()));
      array.read(std::as_writable_bytes(std::span(elements)).subspan(start));
      header["arrays"].push_back({{"dtype", name(array.dtype())}, {"shape", array.shape()}});
    }
  } catch (const std::exception& error) {
    return nlohmann::json{{"name", chosen.name}, {"error", error.what()}}.dump() + '\n';
  }
  return header.dump() + '\n' + elements;
}

}  // namespace

void register_function_cases() {
  for (const Case& each : all_cases()) {
    benchmark::RegisterBenchmark(each.name.c_str(), measure, each)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
}

bool a_function_case_failed() { return has_failed; }

void dump_function_results() {
  std::map<std::string, Case> by_name;
  for (const Case& each : all_cases()) by_name.emplace(each.name, each);
  for (std::string line; std::getline(std::cin, line);) {
    const auto found = by_name.find(line);
    if (found == by_name.end()) {
      throw std::invalid_argument(
          fmt::format("there is no case '{}'; see --benchmark_list_tests", line));
    }
    std::cout << record_of(found->second) << std::flush;
  }
}

}  // namespace bench
