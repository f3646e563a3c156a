// Splitting text into records and fields, with libcsv.
#pragma once

#include <csv.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace table {

/// Text that remains to be read.
struct Cursor {
  std::string_view text;
  std::int64_t line = 1;  ///< the number of its first line

  /// Removes a line that ends in LF, CRLF or CR, and gives it without that ending.
  std::string_view take_line();
};

struct Record {
  std::int64_t line = 0;  ///< where it starts
  std::vector<std::string> fields;
  bool blank = false;  ///< it has neither a cell nor a delimiter

  /// Empty past the last field.
  [[nodiscard]] std::string_view field(std::size_t index) const {
    return index < fields.size() ? std::string_view(fields[index]) : std::string_view();
  }
  /// The number of fields, not counting empty ones at the end.
  [[nodiscard]] std::size_t filled_width() const;
};

class RecordReader {
 public:
  explicit RecordReader(char delimiter);
  ~RecordReader();
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  /// Takes one record off the text. A misplaced quote throws, because reading on could swallow
  /// rows.
  void read(Cursor& cursor, Record& record);

 private:
  char delimiter_;
  csv_parser parser_{};
  std::string line_buffer_;
};

/// The field in quotes, as CSV has it.
std::string in_quotes(std::string_view field);

}  // namespace table
