#include "runtime/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

namespace omniarray {
namespace {

/// A longer trace keeps its start.
constexpr std::size_t max_samples = 1'000'000;

constexpr std::array<const char*, 3> work_names{"kernel", "compile", "transfer"};

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool plain = c != '"' && c != '\\' && static_cast<unsigned char>(c) >= ' ';
    quoted += plain ? std::string(1, c) : fmt::format("\\u{:04x}", static_cast<int>(c));
  }
  return quoted + '"';
}

std::string megabytes(std::uint64_t bytes) {
  return fmt::format("{:.3f}", static_cast<double>(bytes) / 1e6);
}

std::string section(std::string_view title, const std::vector<ProfileRow>& rows) {
  if (rows.empty()) return {};
  constexpr std::string_view line = "{:<48} {:<10} {:>8} {:>12} {:>12}\n";
  std::string text = fmt::format(line, title, "device", "count", "ms", "MB written");
  for (const ProfileRow& row : rows) {
    text += fmt::format(line, "  " + row.name, row.device, row.count,
                        fmt::format("{:.3f}", row.seconds * 1e3),
                        row.device.empty() ? "" : megabytes(row.bytes));
  }
  return text;
}

}  // namespace

std::string ProfileReport::table() const {
  return section("kernels", kernels) + section("compiles", compiles) +
         section("transfers", transfers) +
         fmt::format("launches: {}; peak memory: {} MB\n", launches, megabytes(peak_bytes));
}

namespace detail {

void Recording::add(const Sample& sample) {
  ProfileRow& row = totals[{sample.work, sample.number, sample.name, sample.device}];
  row.name = sample.name;
  row.device = sample.device;
  row.count += 1;
  row.seconds += sample.seconds;
  row.bytes += sample.bytes;
  if (keeps_samples && samples.size() < max_samples) samples.push_back(sample);
}

ProfileReport Recording::report() const {
  ProfileReport report{.peak_bytes = static_cast<std::uint64_t>(peak_memory)};
  const std::array lists{&report.kernels, &report.compiles, &report.transfers};
  for (const auto& [key, row] : totals) {
    lists.at(static_cast<std::size_t>(std::get<Work>(key)))->push_back(row);
  }
  for (auto* list : lists) std::ranges::stable_sort(*list, std::greater{}, &ProfileRow::seconds);
  for (const ProfileRow& row : report.kernels) report.launches += row.count;
  return report;
}

void Recording::write_trace(std::ostream& out) const {
  out << R"({"traceEvents": [)" << '\n'
      << R"({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "omniarray"}})";
  // One track for each kind of work on each device. A queue runs in order, so slices do not
  // overlap.
  struct Track {
    std::size_t id;
    double free_from;
  };
  std::map<std::string, Track> tracks;
  for (const Sample& sample : samples) {
    const char* work = work_names.at(static_cast<std::size_t>(sample.work));
    const std::string title = fmt::format("{}s {}", work, sample.device);
    const auto [track, is_new] = tracks.try_emplace(title, Track{tracks.size() + 1, 0});
    if (is_new) {
      out << fmt::format(
          ",\n"
          R"({{"ph": "M", "name": "thread_name", "pid": 1, "tid": {}, "args": {{"name": {}}}}})",
          track->second.id, json_string(title));
    }
    const double start = std::max(sample.start, track->second.free_from);
    track->second.free_from = start + sample.seconds;
    out << fmt::format(
        ",\n"
        R"({{"ph": "X", "name": {}, "cat": "{}", "pid": 1, "tid": {}, "ts": {:.3f}, "dur": {:.3f}, )"
        R"("args": {{"bytes": {}}}}})",
        json_string(sample.name), work, track->second.id, start * 1e6, sample.seconds * 1e6,
        sample.bytes);
  }
  out << "\n]}\n";
}

}  // namespace detail
}  // namespace omniarray
