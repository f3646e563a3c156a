#include "common/comparison.hpp"

#include <fmt/format.h>

#include <numeric>
#include <omniarray/device.hpp>
#include <omniarray/settings.hpp>

#include "common/whole_number.hpp"

namespace apps {
namespace {

void print(const Results& results) {
  constexpr std::string_view layout = "{:<16}{:>10}{:>10}{:>10}{:>11}{:>11}{:>9}{:>11}{:>11}  {}\n";
  fmt::print("\n{}; times in ms\n", results.problem);
  fmt::print(layout, "", "device", "", "array", "", "", "", "", "bytes", "");
  fmt::print(layout, "method", "set-up", "compile", "set-up", "execution", "read-back", "release",
             "total", "copied", "result");
  for (const Timing& method : results.methods) {
    const auto& seconds = method.seconds;
    const auto ms = [](double time) { return fmt::format("{:.2f}", 1000 * time); };
    const char* verdict = !method.is_right ? "reference" : *method.is_right ? "ok" : "WRONG";
    fmt::print(layout, method.name, ms(seconds[0]), ms(seconds[1]), ms(seconds[2]), ms(seconds[3]),
               ms(seconds[4]), ms(seconds[5]),
               ms(std::accumulate(seconds.begin(), seconds.end(), 0.0)), method.copied_bytes,
               verdict);
  }
  if (!results.note.empty()) fmt::print("{}\n", results.note);
  if (std::fflush(stdout) != 0) throw fmt::system_error(errno, "cannot write the result");
}

bool run_sizes(const Comparison& comparison, const std::vector<std::int64_t>& sizes) {
  device_setup_seconds();
  const omniarray::DeviceInfo& device = omniarray::default_device().info();
  fmt::print("{}: {}\n", device.id, device.name);
  bool are_right = true;
  for (const std::int64_t size : sizes) {
    const Results results = comparison.run(size);
    print(results);
    for (const Timing& method : results.methods) {
      if (method.is_right.value_or(true)) continue;
      fmt::print(stderr, "{}: at size {}, the {} disagrees with the plain loop\n",
                 comparison.program, size, method.name);
      are_right = false;
    }
  }
  return are_right;
}

}  // namespace

int run_command(const Comparison& comparison, int argc, const char* const* argv) {
  std::vector<std::int64_t> sizes;
  CLI::App app(comparison.description, comparison.program);
  app.add_option(
         "SIZE,-n,--size", sizes,
         fmt::format("{}, from {} to {}. Default: {}", comparison.size_help, comparison.min_size,
                     comparison.max_size, fmt::join(comparison.default_sizes, " ")))
      ->transform(whole_number(comparison.min_size, comparison.max_size));
  app.set_version_flag("--version", std::string(omniarray::version()));
  app.footer("OMNIARRAY_BACKEND picks the device; oa-info lists them.");
  CLI11_PARSE(app, argc, argv);
  try {
    return run_sizes(comparison, sizes.empty() ? comparison.default_sizes : sizes) ? 0 : 1;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "{}: there is not enough memory; try a smaller size\n", comparison.program);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", comparison.program, error.what());
  }
  return 1;
}

}  // namespace apps
