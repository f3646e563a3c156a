#include "conformance/kit/options.hpp"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <stdexcept>

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_prefix = "omniarray_";

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) {
  throw std::invalid_argument(fmt::format(format, std::forward<Values>(values)...));
}

std::string checked_spec(const std::string& spec) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == ':' || c == '-';
  };
  if (spec.empty() || !std::ranges::all_of(spec, is_plain)) {
    refuse("--backend takes one device, such as serial or cuda:1, not '{}'", spec);
  }
  return spec;
}

fs::path checked_plugin(const fs::path& file) {
  if (!is_regular_file(file)) refuse("--plugin: there is no file '{}'", file.string());
  const std::string stem = file.stem();
  if (!stem.starts_with(file_prefix) || stem == file_prefix || file.extension() != ".so") {
    refuse("--plugin: the file must be named {}NAME.so, not '{}'", file_prefix,
           file.filename().string());
  }
  fs::path whole = absolute(file);
  if (whole.parent_path().string().find(':') != std::string::npos) {
    refuse("--plugin: the folder of '{}' has a colon in its path; move the file", whole.string());
  }
  return whole;
}

void add_once(std::vector<std::string>& list, const std::string& entry) {
  if (std::ranges::count(list, entry) == 0) list.push_back(entry);
}

}  // namespace

const std::string_view kit_usage = R"(Checks that a backend of omniarray computes what it should.
Usage: oa-conformance [--backend NAME] [--plugin FILE] [--quick] [--gtest_...]

  --backend NAME   A device to check, such as openmp, cuda:1 or opencl:gpu. May be repeated.
                   Default: those of --plugin, or else every built-in backend that can run
  --plugin FILE    Look for plugins in the folder of FILE, an omniarray_NAME.so, first
  --quick          Run only the suites Required and Optional, which take seconds
  -h, --help       Print this

GoogleTest's flags apply. A case is named Suite.Case/backend.
  --gtest_filter=PATTERNS   Choose cases, as in 'Scans.*:Reductions.*'
  --gtest_list_tests        List them
  --gtest_brief=1           Print only failures and skips
  --gtest_output=xml:FILE   Write a report

The exit status is 1 if a case fails, and 2 if the command line is wrong. A case that needs an
optional capability which the device lacks is skipped, and counted in the closing summary.
)";

KitOptions parse_kit_options(int argc, char** argv) {
  std::vector<char*> words(argv, argv + argc);
  std::erase_if(words, [](std::string_view word) { return word.starts_with("--gtest_"); });
  const int count = static_cast<int>(words.size());
  words.push_back(nullptr);

  const option known[] = {{"backend", required_argument, nullptr, 'b'},
                          {"plugin", required_argument, nullptr, 'p'},
                          {"quick", no_argument, nullptr, 'q'},
                          {"help", no_argument, nullptr, 'h'},
                          {}};
  KitOptions options;
  for (int at = optind, code = 0;
       (code = getopt_long(count, words.data(), "+:h", known, nullptr)) != -1; at = optind) {
    if (code == 'b') add_once(options.backends, checked_spec(optarg));
    if (code == 'p') options.plugins.push_back(checked_plugin(optarg));
    if (code == 'q') options.is_quick = true;
    if (code == 'h') options.wants_help = true;
    if (code == ':') refuse("{} needs a value", words[at]);
    if (code == '?') refuse("there is no option {}", words[at]);
  }
  if (optind < count) refuse("'{}' is not an option", words[optind]);

  if (options.backends.empty()) {
    for (const fs::path& file : options.plugins) {
      add_once(options.backends, file.stem().string().substr(file_prefix.size()));
    }
  }
  return options;
}

}  // namespace omniarray::test
