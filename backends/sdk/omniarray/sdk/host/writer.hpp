// Writes the body of a generated kernel, for the hole in skeleton.h.
#pragma once

#include <omniarray/sdk/host/schedule.hpp>
#include <string>
#include <utility>

namespace omniarray::sdk::host {

/// Runs of instructions that need no primitive share one loop over the lanes: a segment. In the
/// text, value 5 is v5; its block in memory is b5, its total t5, and the position of that total w5.
/// The position along axis 2 is i2.
class Writer {
 public:
  explicit Writer(const Schedule& schedule);

  std::string body();

 private:
  // Segments and names: writer.cpp.
  [[nodiscard]] std::span<const int> inputs(int value) const;
  [[nodiscard]] bool has_user_total(int value) const;
  /// Whether a value is the result of a user's scan, or goes into one.
  [[nodiscard]] bool meets_user_scan(int value) const;
  /// It ends its segment, since the first pass must skip the calls that follow.
  [[nodiscard]] bool is_user_scan(int value) const;
  [[nodiscard]] bool has_cascade(int value) const;
  [[nodiscard]] bool is_call(int value) const;
  void line(const std::string& statement);
  /// Adds a statement to the segment's lane loop if the step is blockwise, and otherwise before it.
  void statement(int value, const std::string& text);
  void end_segment();
  [[nodiscard]] std::string type(int value) const;
  /// A value in lane l, as the instruction `user` sees it.
  [[nodiscard]] std::string name(int value, int user) const;
  /// The total (or with "w", its position) in lane l.
  [[nodiscard]] std::string total(int value, char letter = 't') const;
  [[nodiscard]] std::string stride(int value, int axis) const;
  [[nodiscard]] std::string element(int value, int without_axis = OA_NONE) const;
  [[nodiscard]] std::string address(int value, int without_axis = OA_NONE) const;
  /// The row-major position in a loop, and its step along the lanes.
  [[nodiscard]] std::pair<std::string, std::string> linear(int loop) const;

  // Arguments and loops: writer_loops.cpp.
  void declare_arguments();
  void open_axes(int loop);
  /// Where a task starts along the axis of a panel.
  [[nodiscard]] std::string first_column(int axis) const;
  void start_block();
  void close_axes(int loop);
  /// Copies the main loop's totals to or from where the launch keeps them.
  void exchange(bool saves);
  void begin_loop(int loop);
  void end_loop(int loop);

  // Instructions: writer_steps.cpp.
  void define(int value, const std::string& expression);
  void write_inline(int value);
  void write_block_load(int value);
  [[nodiscard]] std::string store_guard() const;
  void write_store(int value);
  void write_accumulation(int value);
  /// The address of an input as a block, for a primitive.
  std::string block_input(int value, int n);
  void write_call(int value);
  void write_user_scan(int value);
  void write_row_sum(int keyed);
  void write_row_copy(int store);

  const Schedule& schedule_;
  const Program& program_;
  const Lanes& lanes_;
  const std::vector<Step>& steps_;
  std::vector<int> segment_of_;
  std::vector<bool> is_kept_;  // whether a value is used outside its segment
  std::string text_;
  std::string lane_text_;     // of the open segment
  bool skips_lanes_ = false;  // whether it must leave out the lanes past n
  std::string after_text_;    // what follows its lane loop
};

}  // namespace omniarray::sdk::host
