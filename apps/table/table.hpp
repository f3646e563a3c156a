// Reads the numeric columns of a text table, as people and spreadsheets save them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace table {

/// A file that cannot be read, or not without guessing. The message gives the place and the cure.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What is not set is worked out from the first rows.
struct Options {
  /// Numbers from 1, ranges and header names: "1-4,7,mass". By default, all that hold numbers.
  std::optional<std::string> columns = {};
  /// A space stands for any run of spaces and tabs.
  std::optional<char> delimiter = {};
  /// '.' or ','. Only when it is given may the other one separate thousands.
  std::optional<char> decimal = {};
  std::optional<bool> header = {};
  /// Lines to ignore at the top.
  std::int64_t skip = 0;
  /// Leave out rows that lack a value in a column that is read.
  bool drop_missing = false;
};

struct Column {
  std::size_t index = 0;  ///< from 0
  std::string name;       ///< empty without a header

  /// For messages: `5`, or `5 (species)`.
  [[nodiscard]] std::string label() const;
};

struct Table {
  std::vector<double> values;  ///< row-major, and all finite
  std::int64_t rows = 0;
  std::vector<Column> columns;
  std::int64_t dropped_rows = 0;
  std::vector<std::string> notes;  ///< what was left out, for the user to see
};

/// Parses UTF-8, or any other encoding that extends ASCII.
Table parse(std::string_view text, const Options& options = {});

/// Parses a file, or standard input for "-". Messages start with the file's name.
Table read(const std::filesystem::path& file, const Options& options = {});

}  // namespace table
