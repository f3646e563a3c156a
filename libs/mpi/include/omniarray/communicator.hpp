// Processes that work together. This header needs no MPI, and no library but the core.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <omniarray/array.hpp>
#include <omniarray/errors.hpp>
#include <span>
#include <vector>

namespace omniarray {

enum class Combine : std::uint8_t { sum, min, max };

/// Another rank failed, and this is its message; or the ranks made calls that do not match.
struct OA_API RankError : Error {
  using Error::Error;
};

/// The ranks of a job. Every rank must make the same exchanges in the same order, from one thread.
class OA_API Communicator {
 public:
  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// This rank's device. The ranks on a host take turns over the devices like the default one.
  [[nodiscard]] virtual Device device() const = 0;

  /// Runs `work` on every rank. If it throws on any, then it ends at its next exchange on the
  /// others, and this throws on all, with the message of the lowest rank that failed. So rank 0
  /// alone can report it. Calls do not nest.
  virtual void together(const std::function<void()>& work) = 0;

  /// Combines the ranks' elements, position by position, and leaves the result on all.
  virtual void allreduce_bytes(std::span<std::byte> elements, DType dtype, Combine combine) = 0;
  /// Gives every rank the bytes of `root`, whatever size its own had.
  virtual void broadcast_bytes(std::vector<std::byte>& bytes, int root) = 0;
  /// Gives `root` the ranks' bytes, end to end in order of rank, and the others none.
  virtual std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, int root) = 0;
  /// The same, for every rank.
  virtual std::vector<std::byte> allgather_bytes(std::span<const std::byte> bytes) = 0;

  template <Element T>
  void allreduce(std::vector<T>& values, Combine combine = Combine::sum) {
    allreduce_bytes(std::as_writable_bytes(std::span(values)), dtype_of<T>, combine);
  }
  template <Element T>
  std::vector<T> gather(const std::vector<T>& values, int root = 0) {
    return typed<T>(gather_bytes(std::as_bytes(std::span(values)), root));
  }
  template <Element T>
  std::vector<T> allgather(const std::vector<T>& values) {
    return typed<T>(allgather_bytes(std::as_bytes(std::span(values))));
  }

  /// This rank's part of `count` rows. The parts are in order of rank, and differ by at most one.
  [[nodiscard]] Slice share(std::int64_t count) const {
    const auto first = [&](std::int64_t r) {
      return count / size() * r + std::min(r, count % size());
    };
    return slice(first(rank()), first(rank() + 1));
  }

 private:
  template <Element T>
  static std::vector<T> typed(const std::vector<std::byte>& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(values.data()));
    return values;
  }
};

}  // namespace omniarray
