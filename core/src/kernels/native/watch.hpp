// Bounds checks for one call of a native function.
//
// The function runs on copies of its arguments, each in the middle of a large stretch of addresses
// that has no memory behind it. So a stray address tells which argument it came from, and the
// access can go ahead without harm.
#pragma once

#include <omniarray/abi/types.h>

#include <array>
#include <atomic>
#include <deque>
#include <semaphore>

#include "kernels/native/native_code.hpp"

namespace omniarray::detail {

class Watch {
 public:
  /// Makes the copies. `signature` must outlive `finish`. Throws MemoryError.
  Watch(const Signature& signature, std::span<const NativeArgument> arguments);

  /// The arguments to call the function with.
  [[nodiscard]] std::span<const NativeArgument> arguments() const { return moved_; }

  /// Any of the function's threads calls this before an access. It is false for one that is astray.
  /// If the access cannot be made harmless, the call is abandoned, and this never returns.
  bool check(const void* address, std::size_t bytes);

  /// For the thread that runs the function, once that has returned.
  void note_return() { ended_.release(); }
  /// Waits until the function returns, or is abandoned. Its threads then use this object for ever.
  [[nodiscard]] bool wait_for_return();

  /// Throws IndexError if an access was astray. Otherwise it copies back what was written.
  void finish() const;

 private:
  /// The copy of one argument, or of several that overlap.
  struct Region {
    Region(std::byte* low, std::size_t size);
    ~Region();
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;

    /// Gives back the memory that stray accesses have touched.
    void clear_margins() const;

    std::byte* original;
    std::size_t bytes;
    std::size_t margin;
    std::size_t reserved;
    std::byte* start;  ///< of the first margin
    std::byte* copy;
  };

  void move_arguments();
  bool is_mapped(std::uintptr_t address);
  void record(std::uintptr_t address, const Region* region);
  [[noreturn]] void abandon();
  [[nodiscard]] std::string describe_fault() const;

  const Signature& signature_;
  std::vector<NativeArgument> given_;
  std::vector<NativeArgument> moved_;
  std::vector<const Region*> homes_;  ///< of each argument; null if it has no memory
  std::deque<Region> regions_;
  std::deque<oa_array_descriptor> descriptors_;

  /// Pages outside the regions that are known to exist, by the low bits of their numbers.
  std::array<std::atomic<std::uintptr_t>, 4096> known_pages_{};
  std::atomic<std::uint64_t> strays_ = 0;
  std::atomic<bool> is_abandoned_ = false;
  std::atomic<bool> is_recorded_ = false;
  std::uintptr_t fault_ = 0;  ///< the first stray address
  const Region* fault_region_ = nullptr;
  std::counting_semaphore<> ended_{0};
};

}  // namespace omniarray::detail
