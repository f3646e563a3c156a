// The points to cluster, from text or .npy. Each rank keeps its share.
#pragma once

#include <memory>

#include "arguments.hpp"
#include "scaling.hpp"
#include "terminal.hpp"

namespace kmeans {

/// Up to this many values, precision costs no time or memory that anyone would notice.
constexpr std::int64_t small_table = 1 << 20;

/// Opens the file and calls `read`. An error's message gets the file's name in front.
template <class Read>
auto read_file(const std::string& file, const Read& read) {
  try {
    table::Source source(file);
    return read(source);
  } catch (const table::Error& error) {
    throw table::Error(table::name_of(file) + ": " + error.what());
  }
}

/// Throws if the ranks' copies of a file differ in their number of rows, or in a few rows from all
/// over it. A rank reads only its share of a .npy file, so they cannot compare all.
void check_same_on_all(oa::Communicator& ranks, std::int64_t rows,
                       const std::function<std::vector<double>(std::int64_t)>& row);

class Input {
 public:
  /// `wide` asks for float64, in which `rescale` keeps points apart. All ranks call this.
  Input(const Arguments& arguments, const table::Options& reading, bool wide,
        oa::Communicator& ranks, Terminal& terminal);

  /// Its counts are of all ranks, and its kinds of rows are this rank's.
  [[nodiscard]] const table::Outline& outline() const { return outline_; }
  [[nodiscard]] std::int64_t width() const { return std::ssize(outline_.columns); }
  [[nodiscard]] const oa::Array& points() const { return points_; }
  [[nodiscard]] const std::optional<oa::Array>& weights() const { return weights_; }
  /// Whether the points are decimals in float32, which `widen` can restore.
  [[nodiscard]] bool is_rounded() const { return rounded_; }

  // These two change the points in place, so nothing made from them may still be in use.
  void widen();
  void rescale(const Scaling& scaling);

  /// Positions in `points`: this rank's part of at most `count` rows from all over the table.
  [[nodiscard]] oa::Array sample(std::int64_t count) const;

 private:
  void read_text(table::Source& source, table::Options reading, Terminal& terminal);
  void read_npy(table::Source& source, const Arguments& arguments, table::Options reading);
  void keep_share(table::Table& table) const;
  void adopt(table::Table table);
  void wrap_values();
  void count_all_rows();
  void read_weights(table::Source& source, const std::string& file);

  oa::Communicator& ranks_;
  oa::Device holder_;
  table::Outline outline_;
  std::int64_t first_row_ = 0;              ///< of this rank, among those that are kept
  std::shared_ptr<table::Numbers> values_;  ///< null if the library loaded the points
  oa::Array points_;
  std::optional<oa::Array> weights_;
  bool rounded_ = false;
};

}  // namespace kmeans
