// Cuts a launch into tasks. The cuts follow from the extents, never from the number of threads.
#pragma once

#include <array>
#include <omniarray/sdk/host/schedule.hpp>

namespace omniarray::sdk::host {

/// One number for each axis of a program.
using PerAxis = std::array<std::int64_t, OA_MAX_AXES>;

class Tiling {
 public:
  Tiling(const Schedule& schedule, const oa_launch& launch);

  /// Boxes of the root.
  [[nodiscard]] std::int64_t tiles() const { return tiles_; }
  /// Boxes of the main loop. With more than one, their totals are merged in order.
  [[nodiscard]] std::int64_t chunks() const { return chunks_; }
  /// Instructions times iterations.
  [[nodiscard]] double work() const { return work_; }

  /// Whether it is too little work to wake other threads for.
  [[nodiscard]] bool is_small() const;

  /// The range along every axis of one tile and chunk.
  void box(std::int64_t tile, std::int64_t chunk, PerAxis& begin, PerAxis& end) const;

 private:
  /// Sets the steps of a loop's axes for boxes of about `volume`. Returns how many there are.
  std::int64_t cut(int loop, double volume);
  void place(int loop, std::int64_t number, PerAxis& begin, PerAxis& end) const;

  const Schedule& schedule_;
  const oa_launch& launch_;
  PerAxis steps_;  // set for the axes that are cut, and read for no others
  std::int64_t tiles_ = 1;
  std::int64_t chunks_ = 1;
  double work_ = 0;
};

}  // namespace omniarray::sdk::host
