#include "contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

namespace bench {
namespace {

/// Long enough for the previous contender's idle threads to stop spinning.
constexpr std::chrono::milliseconds turn(12);

std::vector<double> run_for_a_turn(const Contender& contender) {
  std::vector<double> times;
  const auto end = std::chrono::steady_clock::now() + turn;
  do {
    times.push_back(contender.run());
  } while (std::chrono::steady_clock::now() < end);
  return times;
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace

Times hold(const Contest& contest, int rounds) {
  std::vector<Contender> all = contest.rivals;
  all.push_back(contest.subject);
  for (const Contender& contender : all) contender.check();

  std::vector<std::vector<double>> times(all.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      run_for_a_turn(all[i]);  // warms the caches and wakes the threads
      times[i].push_back(median(run_for_a_turn(all[i])));
    }
  }
  Times result{median(times.back()), HUGE_VAL};
  times.pop_back();
  for (const auto& rival : times) result.rival = std::min(result.rival, median(rival));
  return result;
}

void check(const oa::Array& result, const Oracle& oracle) {
  const std::vector<double> values = result.to_vector<double>();
  // An odd step does not stay in one column or one lane.
  const std::int64_t step = std::ssize(values) / 1000 | 1;
  for (std::int64_t i = std::ssize(values) - 1; i >= 0; i -= step) {
    const double expected = oracle.value(i);
    if (!(std::abs(values[i] - expected) <= oracle.tolerance)) {
      throw std::runtime_error(fmt::format("element {} is {}, not {}", i, values[i], expected));
    }
  }
}

}  // namespace bench
