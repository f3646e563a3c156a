#include "kernels/native/dependencies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runtime/disk_cache.hpp"
#include "runtime/files.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Times and sizes would be quicker to compare, but they miss edits.
std::string line_for(const std::string& file) {
  const std::optional<std::string> bytes = is_file(file) ? read_file(file) : std::nullopt;
  return fmt::format("{} {}", bytes ? digest(*bytes) : "absent", file);
}

std::vector<std::string> words_of_rules(std::string_view rules) {
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const std::string_view pair = rules.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += rules[++i];
    } else if (rules[i] == ' ' || rules[i] == '\n' || pair == "\\\n") {
      words.emplace_back();
    } else {
      words.back() += rules[i];
    }
  }
  return words;
}

}  // namespace

std::vector<std::string> option_values(std::span<const std::string> options,
                                       std::string_view flag) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (options[i] == flag && i + 1 < options.size()) {
      values.push_back(options[++i]);
    } else if (options[i].starts_with(flag)) {
      values.push_back(options[i].substr(flag.size()));
    }
  }
  return values;
}

std::string list_dependencies(std::string_view rules, std::span<const std::string> options,
                              const fs::path& scratch) {
  std::vector<std::string> folders = option_values(options, "-iquote");
  for (std::string& folder : option_values(options, "-I")) folders.push_back(std::move(folder));

  std::set<std::string> files;
  for (const std::string& file : words_of_rules(rules)) {
    if (file.starts_with(scratch.native()) || !is_file(file)) continue;
    files.insert(file);
    for (auto folder = folders.begin(); folder != folders.end(); ++folder) {
      const fs::path included = fs::path(file).lexically_relative(*folder);
      if (included.empty()) continue;
      for (auto earlier = folders.begin(); earlier != folder; ++earlier) {
        files.insert(*earlier / included);
      }
    }
  }
  for (const std::string& word : options) {
    if (is_file(word)) files.insert(word);
  }
  for (const std::string& folder : option_values(options, "-L")) {
    for (const std::string& library : option_values(options, "-l")) {
      files.insert(fmt::format("{}/lib{}.a", folder, library));
    }
  }

  std::string list;
  for (const std::string& file : files) (list += line_for(file)) += '\n';
  return list;
}

bool are_unchanged(std::string_view list) {
  return std::ranges::all_of(split(list, '\n'), [](const std::string& line) {
    return line == line_for(line.substr(line.find(' ') + 1));
  });
}

}  // namespace omniarray::detail
