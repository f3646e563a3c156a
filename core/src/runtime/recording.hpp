// What the profiler has collected, and its printed forms.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <omniarray/profile.hpp>
#include <string>
#include <tuple>
#include <vector>

namespace omniarray::detail {

enum class Work : std::uint8_t { kernel, compile, transfer };

struct Sample {
  Work work;
  std::string name;
  std::uint64_t number;  ///< tells kernels of one name apart
  std::string device;
  double start;
  double seconds;
  std::uint64_t bytes;
};

struct Recording {
  void add(const Sample& sample);
  [[nodiscard]] ProfileReport report() const;
  /// Writes the samples in the Trace Event format, which Perfetto opens.
  void write_trace(std::ostream& out) const;

  bool keeps_samples = false;
  std::vector<Sample> samples;
  std::map<std::tuple<Work, std::uint64_t, std::string, std::string>, ProfileRow> totals;
  std::int64_t memory = 0;
  std::int64_t peak_memory = 0;
};

}  // namespace omniarray::detail
