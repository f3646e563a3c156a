// What goes to standard error: notes, and a progress line if that is a terminal.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace kmeans {

class Terminal {
 public:
  /// Of the ranks of a job, only one may speak.
  explicit Terminal(bool silent);

  void say(std::string_view message);
  /// Rewrites the progress line, a few times a second at most. A short run shows none.
  void show_progress(std::string_view line);
  void clear_progress();

 private:
  bool silent_;
  bool shows_progress_;
  bool has_progress_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

/// Text from a file, with nothing in it that a terminal would obey or XML refuse.
std::string printable(std::string_view text);

}  // namespace kmeans
