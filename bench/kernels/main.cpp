// oa-kernel-bench: times custom kernels beside a rival, and checks the results of both.
#include <fmt/core.h>
#include <getopt.h>

#include <charconv>
#include <cstdio>
#include <cstring>

#include "contest.hpp"

namespace bench {
namespace {

constexpr const char* usage = R"(Usage: oa-kernel-bench COMPARISON [OPTION...]

Comparisons:
  --against DEVICE  grid kernels, beside the same kernels on another device at its best group size
  --twins           grid kernels on cuda, beside the same kernels in CUDA C++
  --patterns        pattern kernels, beside the built-in operations

Options:
  --device DEVICE   where to run, as in OMNIARRAY_BACKEND
  --filter TEXT     only the rows whose names contain this
  --rounds N        the turns that each side gets (7)

Times are medians. A ratio below 1 means that the first is faster.
)";

struct Settings {
  enum Comparison : std::uint8_t { none, against, twins, patterns, help } comparison = none;
  std::string rival;
  std::string filter;
  std::optional<std::string> device;
  int rounds = 7;
};

int parse_rounds(const char* text) {
  int rounds = 0;
  const char* end = text + std::strlen(text);
  if (std::from_chars(text, end, rounds).ptr != end || rounds < 1) {
    throw oa::ValueError(fmt::format("--rounds takes a whole number from 1, not '{}'", text));
  }
  return rounds;
}

/// The comparison is `none` if the command line is wrong.
Settings parse(int argc, char** argv) {
  const option options[] = {{"against", required_argument, nullptr, Settings::against},
                            {"twins", no_argument, nullptr, Settings::twins},
                            {"patterns", no_argument, nullptr, Settings::patterns},
                            {"help", no_argument, nullptr, Settings::help},
                            {"device", required_argument, nullptr, 'd'},
                            {"filter", required_argument, nullptr, 'f'},
                            {"rounds", required_argument, nullptr, 'r'},
                            {}};
  Settings settings;
  for (int code = 0; (code = getopt_long(argc, argv, "", options, nullptr)) != -1;) {
    if (code == 'd') {
      settings.device = optarg;
    } else if (code == 'f') {
      settings.filter = optarg;
    } else if (code == 'r') {
      settings.rounds = parse_rounds(optarg);
    } else if (code == '?' || settings.comparison != Settings::none) {
      return {};
    } else {
      settings.comparison = static_cast<Settings::Comparison>(code);
      if (code == Settings::against) settings.rival = optarg;
    }
  }
  return optind == argc ? settings : Settings{};
}

struct Table {
  std::string subject;
  std::string rival;
  std::vector<Entry> entries;
};

Table table_for(const Settings& settings, oa::Device device) {
  if (settings.comparison == Settings::twins) return {"OpenCL C", "CUDA C++", twin_entries(device)};
  if (settings.comparison == Settings::patterns) return {"pattern", "built-in", pattern_entries()};
  const oa::Device rival(settings.rival);
  return {device.id(), rival.id(), device_entries(device, rival)};
}

int run(const Settings& settings) {
  if (settings.device) oa::set_default_device(oa::Device(*settings.device));
  const oa::Device device = oa::default_device();
  Table table = table_for(settings, device);
  std::erase_if(table.entries, [&](const Entry& entry) {
    return entry.name.find(settings.filter) == std::string::npos;
  });
  if (table.entries.empty()) {
    throw oa::ValueError(fmt::format("no row's name contains '{}'", settings.filter));
  }

  fmt::print("{}: {}\n", device.id(), device.info().name);
  fmt::print("{:<34}{:>14}{:>14}{:>8}\n", "microseconds", table.subject, table.rival, "ratio");
  int status = 0;
  for (const Entry& entry : table.entries) {
    try {
      const Times times = hold(entry.prepare(), settings.rounds);
      fmt::print("{:<34}{:>14.1f}{:>14.1f}{:>8.2f}\n", entry.name, 1e6 * times.subject,
                 1e6 * times.rival, times.subject / times.rival);
    } catch (const std::exception& error) {
      fmt::print("{:<34}failed: {}\n", entry.name, error.what());
      status = 1;
    }
    std::fflush(stdout);
  }
  return status;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using bench::Settings;
  try {
    const Settings settings = bench::parse(argc, argv);
    if (settings.comparison == Settings::help) {
      std::fputs(bench::usage, stdout);
      return 0;
    }
    if (settings.comparison == Settings::none) {
      std::fputs(bench::usage, stderr);
      return 2;
    }
    return bench::run(settings);
  } catch (const std::exception& error) {
    fmt::print(stderr, "oa-kernel-bench: {}\n", error.what());
    return 1;
  }
}
