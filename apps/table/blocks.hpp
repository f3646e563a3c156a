// Cutting a stream of text into blocks of whole records, which threads can parse apart.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "source.hpp"

namespace table {

class Blocks {
 public:
  /// Leaves out `skip` lines at the top, and the last `skip_last` lines that are not blank. Throws
  /// for a file that is not text.
  Blocks(Source& source, std::int64_t skip, std::int64_t skip_last);

  /// The number of the first block's first line.
  [[nodiscard]] std::int64_t first_line() const { return first_line_; }
  /// What a line such as Excel's "sep=;" declares.
  [[nodiscard]] std::optional<char> delimiter() const { return delimiter_; }

  /// Replaces `block` with the next one, which ends in a line break. Gives false at the end.
  bool next(std::string& block);

 private:
  void drop_line();

  Source& source_;
  std::int64_t skip_last_;
  std::string rest_;  ///< read, and not yet in a block
  std::int64_t first_line_ = 1;
  std::optional<char> delimiter_;
};

}  // namespace table
