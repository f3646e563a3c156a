// Two ways to do the same work, timed in turns.
#pragma once

#include <functional>
#include <omniarray/omniarray.hpp>
#include <string>
#include <vector>

namespace bench {

namespace oa = omniarray;

struct Contender {
  /// Does the work once, and gives its time in seconds.
  std::function<double()> run;
  /// Does the work on fresh inputs, and throws if the result is wrong.
  std::function<void()> check;
};

/// The subject is compared with the fastest of its rivals.
struct Contest {
  Contender subject;
  std::vector<Contender> rivals;
};

/// A contest that has not yet taken any memory.
struct Entry {
  std::string name;
  std::function<Contest()> prepare;
};

struct Times {
  double subject;
  double rival;
};

/// Checks each contender, and then gives the medians of their runs over `rounds` turns each.
Times hold(const Contest& contest, int rounds);

/// The right value of each element, from plain loops.
struct Oracle {
  std::function<double(std::int64_t)> value;
  double tolerance = 0;  ///< absolute
};

/// Compares about a thousand elements, and throws if one differs.
void check(const oa::Array& result, const Oracle& oracle);

/// Grid kernels on `device` against the same on `rival`, there with and without a group size.
std::vector<Entry> device_entries(oa::Device device, oa::Device rival);
/// Grid kernels against their twins in CUDA C++.
std::vector<Entry> twin_entries(oa::Device device);
/// Pattern kernels against the built-in operations, on the default device.
std::vector<Entry> pattern_entries();

}  // namespace bench
