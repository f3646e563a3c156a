// Writes the statements that compute a program's values for all the iterations in a tile.
#pragma once

#include <map>
#include <omniarray/sdk/gpu/arguments.hpp>
#include <span>
#include <string>
#include <vector>

namespace omniarray::sdk::gpu {

/// An iteration: for each axis, its distance from the variable `p<axis>`.
using Point = std::vector<int>;

/// The prefix of the type and functions in kernels/totals.h that serve a REDUCE, SCAN or KEYED.
std::string total_name(const oa_instruction& instruction);

/// Values are written on demand, once for each distinct position on the axes that they vary along,
/// and into the outermost scope that can hold them. That alone keeps a thread's rows in registers
/// across an inner loop, and shares that loop's loads among the rows.
class Emitter {
 public:
  /// Starts with one scope open.
  Emitter(const Analysis& analysis, const Arguments& arguments, const Variant& variant);

  void open() { scopes_.emplace_back(); }
  /// Ends the innermost scope and returns its statements.
  std::string close();
  /// Appends a statement to the innermost scope.
  void write(std::string_view statement);

  /// Says that the innermost scope defines `p<axis>` for the axes of `loop`, as the first position
  /// of `tile`. Its parent must have been entered. Returns the iterations.
  std::vector<Point> enter(int loop, const Tile& tile = {});

  /// The name of a value in one iteration.
  std::string value(int value, const Point& point);
  /// Says that the innermost scope has a value under the name `text`.
  void bind(int value, const Point& point, std::string text);
  /// Binds a REDUCE and its POSITIONs to the contents of a running total.
  void bind_total(int reduce, const Point& point, const std::string& total);

  /// Adds the operand of a REDUCE in each of `points` to `total`. `in_order` promises that the
  /// total has only seen earlier iterations.
  void accumulate(int reduce, std::span<const Point> points, const std::string& total,
                  bool in_order);
  /// Makes the calls with effects that stand in a loop, at positions from `first` up to `last`.
  void run_effects(int loop, std::span<const Point> points, int first = 0, int last = INT32_MAX);
  /// Does the stores of a loop that has been entered, after all the loads that they need.
  void store(int loop);

 private:
  struct Named {
    std::string text;
    std::size_t depth = 0;
  };
  /// A value, or the complement of a LOAD for its pack; and the position, zero where it is unused.
  using Key = std::pair<int, Point>;
  struct Scope {
    std::string text;
    std::map<Key, std::string> known;
  };
  struct Level {
    std::vector<Point> points;
    std::size_t depth = 0;
  };

  [[nodiscard]] std::size_t depth() const { return scopes_.size() - 1; }
  [[nodiscard]] std::size_t depth_of(int value) const;
  [[nodiscard]] Key key_of(int value, const Point& point) const;
  [[nodiscard]] Named lookup(const Key& key) const;
  [[nodiscard]] std::string address(int access, const Point& point) const;
  [[nodiscard]] std::string position(int loop, const Point& point) const;
  [[nodiscard]] Pack usable_pack(int value) const;
  std::string declare(std::string_view type, std::string_view expression, std::size_t depth);

  Named find(int value, const Point& point);
  Named compute(int value, const Point& point);
  std::string load(int value, const Point& point);
  std::string indexed_store(int store, const Point& point);
  std::string fold(int reduce, std::span<const Point> points);
  void run_loop(int loop);
  void run_unrolled(int loop);
  void run_rolled(int loop);

  const Analysis& analysis_;
  const Program& program_;
  const Arguments& arguments_;
  const Variant& variant_;
  std::vector<Scope> scopes_;
  std::vector<Level> levels_;  ///< per loop
  Runs runs_{};
  AxisSet constant_axes_ = 0;  ///< of unrolled loops: they have no variable
  std::array<std::size_t, OA_MAX_AXES> axis_depths_{};
  int names_ = 0;
};

}  // namespace omniarray::sdk::gpu
