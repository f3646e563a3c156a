// The communicator on MPI. Each exchange opens with a roll call, at which a rank that has failed
// says so. So none is left waiting, and calls that do not match are an error.
#include <fmt/format.h>
#include <mpi.h>

#include <array>
#include <cmath>
#include <exception>
#include <numeric>
#include <omniarray/mpi.hpp>
#include <utility>

#include "host.hpp"

namespace omniarray::mpi {
namespace {

using std::int64_t;

/// MPI counts in an int.
constexpr std::size_t piece_bytes = std::size_t{1} << 30;

template <class Byte, class Exchange>
void in_pieces(std::span<Byte> bytes, const Exchange& exchange) {
  for (std::size_t done = 0; done < bytes.size(); done += piece_bytes) {
    exchange(bytes.data() + done, static_cast<int>(std::min(piece_bytes, bytes.size() - done)));
  }
}

MPI_Datatype type_of(DType dtype) {
  // clang-format off
  switch (dtype) {
    case int8: return MPI_INT8_T;
    case int16: return MPI_INT16_T;
    case int32: return MPI_INT32_T;
    case int64: return MPI_INT64_T;
    case bool_: case uint8: return MPI_UINT8_T;
    case uint16: return MPI_UINT16_T;
    case uint32: return MPI_UINT32_T;
    case uint64: return MPI_UINT64_T;
    case float32: return MPI_FLOAT;
    case float64: return MPI_DOUBLE;
    case complex64: return MPI_C_FLOAT_COMPLEX;
    case complex128: return MPI_C_DOUBLE_COMPLEX;
  }
  // clang-format on
  return MPI_DATATYPE_NULL;
}

/// MPI's own extremes may drop a NaN, and its sums of short integers may saturate.
template <class T, Combine combine>
void combine_each(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  const auto* others = static_cast<const T*>(from);
  auto* own = static_cast<T*>(into);
  for (int n = 0; n < *count; ++n) {
    if constexpr (combine == Combine::sum) {
      own[n] += others[n];
    } else if (std::isnan(others[n]) ||
               (combine == Combine::min ? others[n] < own[n] : others[n] > own[n])) {
      own[n] = others[n];
    }
  }
}

/// Null where MPI's own operation is right.
MPI_User_function* own_operation(DType dtype, Combine combine) {
  using enum Combine;
  if (combine == sum) {
    if (item_size(dtype) == 1) return combine_each<std::uint8_t, sum>;
    return item_size(dtype) == 2 ? combine_each<std::uint16_t, sum> : nullptr;
  }
  if (dtype == float32) return combine == min ? combine_each<float, min> : combine_each<float, max>;
  if (dtype != float64) return nullptr;
  return combine == min ? combine_each<double, min> : combine_each<double, max>;
}

std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "an exception of unknown type";
  }
}

class World final : public Communicator {
 public:
  World() {
    int is_started = 0;
    int is_ended = 0;
    MPI_Initialized(&is_started);
    MPI_Finalized(&is_ended);
    if (is_ended != 0) throw Error("world: MPI has ended, and cannot be started again");
    owns_mpi_ = is_started == 0;
    int threading = 0;
    if (owns_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks_);
    MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(ranks_, &rank_);
    MPI_Comm_size(ranks_, &size_);
    turn_ = share_host(ranks_);
  }

  ~World() override {
    int is_ended = 0;
    MPI_Finalized(&is_ended);
    if (is_ended != 0) return;
    if (departed_ < 0) take_roll({Call::leave});
    MPI_Comm_free(&ranks_);
    if (owns_mpi_) MPI_Finalize();
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] Device device() const override { return device_in_turn(turn_); }

  void together(const std::function<void()>& work) override {
    failure_ = nullptr;
    std::exception_ptr own;
    try {
      work();
    } catch (...) {
      own = std::current_exception();
    }
    // All ranks know of a failure that a roll call has found, so there is no need for another.
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    agree({own ? Call::fail : Call::finish}, own);
  }

  void allreduce_bytes(std::span<std::byte> elements, DType dtype, Combine combine) override {
    if (combine == Combine::sum ? dtype == bool_ : is_complex(dtype)) {
      throw TypeError(fmt::format("allreduce: {} has no {}", name(dtype),
                                  combine == Combine::sum ? "sum: use max for 'any'" : "order"));
    }
    agree({Call::allreduce, std::ssize(elements),
           static_cast<int64_t>(dtype) << 8 | static_cast<int64_t>(combine)});
    MPI_Op operation = std::array{MPI_SUM, MPI_MIN, MPI_MAX}.at(static_cast<int>(combine));
    MPI_User_function* own = own_operation(dtype, combine);
    if (own != nullptr) MPI_Op_create(own, /*commute=*/1, &operation);
    in_pieces(elements, [&](std::byte* piece, int bytes) {
      MPI_Allreduce(MPI_IN_PLACE, piece, bytes / item_size(dtype), type_of(dtype), operation,
                    ranks_);
    });
    if (own != nullptr) MPI_Op_free(&operation);
  }

  void broadcast_bytes(std::vector<std::byte>& bytes, int root) override {
    check_root("broadcast", root);
    agree({Call::broadcast, root});
    int64_t count = std::ssize(bytes);
    MPI_Bcast(&count, 1, MPI_INT64_T, root, ranks_);
    bytes.resize(count);
    agree({Call::broadcast, root});  // any rank may have had no room for them
    spread(bytes, root);
  }

  std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, int root) override {
    check_root("gather", root);
    const std::vector<int64_t> starts = starts_of(bytes, {Call::gather, root});
    std::vector<std::byte> all(rank_ == root ? starts.back() : 0);
    agree({Call::gather, root});
    if (rank_ != root) {
      in_pieces(bytes, [&](const std::byte* piece, int count) {
        MPI_Send(piece, count, MPI_BYTE, root, 0, ranks_);
      });
      return all;
    }
    std::ranges::copy(bytes, all.begin() + starts[root]);
    for (int from = 0; from < size_; ++from) {
      if (from == root) continue;
      in_pieces(part(all, starts, from), [&](std::byte* piece, int count) {
        MPI_Recv(piece, count, MPI_BYTE, from, 0, ranks_, MPI_STATUS_IGNORE);
      });
    }
    return all;
  }

  std::vector<std::byte> allgather_bytes(std::span<const std::byte> bytes) override {
    const std::vector<int64_t> starts = starts_of(bytes, {Call::allgather});
    std::vector<std::byte> all(starts.back());
    agree({Call::allgather});
    std::ranges::copy(bytes, all.begin() + starts[rank_]);
    if (all.size() > piece_bytes) {
      for (int from = 0; from < size_; ++from) spread(part(all, starts, from), from);
      return all;
    }
    const std::vector<int> places(starts.begin(), starts.end());
    std::vector<int> counts(size_);
    for (int from = 0; from < size_; ++from) counts[from] = places[from + 1] - places[from];
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all.data(), counts.data(), places.data(), MPI_BYTE,
                   ranks_);
    return all;
  }

 private:
  enum class Call : std::uint8_t { allreduce, broadcast, gather, allgather, finish, fail, leave };

  /// What a rank is about to do, and the arguments that all must share.
  struct Intent {
    Call call;
    int64_t first = 0;
    int64_t second = 0;
  };

  struct Roll {
    int failed;    ///< the lowest such rank, or size_
    int departed;  ///< likewise
    bool matches;
  };

  Roll take_roll(const Intent& intent) {
    const auto call = static_cast<int64_t>(intent.call);
    // The least of a value and of its negation show whether all ranks gave the same.
    std::array<int64_t, 8> least{intent.call == Call::fail ? rank_ : size_,
                                 intent.call == Call::leave ? rank_ : size_,
                                 call,
                                 -call,
                                 intent.first,
                                 -intent.first,
                                 intent.second,
                                 -intent.second};
    MPI_Allreduce(MPI_IN_PLACE, least.data(), least.size(), MPI_INT64_T, MPI_MIN, ranks_);
    return {.failed = static_cast<int>(least[0]),
            .departed = static_cast<int>(least[1]),
            .matches = least[2] == -least[3] && least[4] == -least[5] && least[6] == -least[7]};
  }

  /// Throws on every rank unless all have the same intent, and none has an error.
  void agree(const Intent& intent, const std::exception_ptr& error = nullptr) {
    const Roll roll = departed_ < 0 ? take_roll(intent) : Roll{size_, departed_, false};
    if (roll.departed < size_) {
      departed_ = roll.departed;
      failure_ = error ? error : failure(fmt::format("rank {} has left the job", departed_));
    } else if (roll.failed < size_) {
      std::string message = error ? message_of(error) : "";
      int64_t length = std::ssize(message);
      MPI_Bcast(&length, 1, MPI_INT64_T, roll.failed, ranks_);
      message.resize(length);
      spread(std::as_writable_bytes(std::span(message)), roll.failed);
      if (roll.failed != 0) message += fmt::format(" (on rank {})", roll.failed);
      failure_ = roll.failed == rank_ ? error : failure(message);
    } else if (!roll.matches) {
      failure_ =
          failure("the ranks made different exchanges: all must make the same calls, in order");
    } else {
      failure_ = nullptr;
      return;
    }
    std::rethrow_exception(failure_);
  }

  static std::exception_ptr failure(const std::string& message) {
    return std::make_exception_ptr(RankError(message));
  }

  void check_root(std::string_view caller, int root) const {
    if (root >= 0 && root < size_) return;
    throw ValueError(fmt::format("{}: there is no rank {} among {}", caller, root, size_));
  }

  /// Where each rank's bytes start among all of them, and then the end.
  std::vector<int64_t> starts_of(std::span<const std::byte> bytes, const Intent& intent) {
    agree(intent);
    const int64_t count = std::ssize(bytes);
    std::vector<int64_t> starts(size_ + 1);
    MPI_Allgather(&count, 1, MPI_INT64_T, &starts[1], 1, MPI_INT64_T, ranks_);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    return starts;
  }

  static std::span<std::byte> part(std::span<std::byte> all, const std::vector<int64_t>& starts,
                                   int rank) {
    return all.subspan(starts[rank], starts[rank + 1] - starts[rank]);
  }

  void spread(std::span<std::byte> bytes, int root) {
    in_pieces(bytes, [&](std::byte* piece, int count) {
      MPI_Bcast(piece, count, MPI_BYTE, root, ranks_);
    });
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int turn_ = 0;  ///< among the ranks on this host
  bool owns_mpi_ = false;
  int departed_ = -1;           ///< a rank that will answer no more roll calls
  std::exception_ptr failure_;  ///< what the last roll call found
};

}  // namespace

std::unique_ptr<Communicator> world() { return std::make_unique<World>(); }

}  // namespace omniarray::mpi

/// For omniarray::cluster, which loads this library only under a launcher.
extern "C" OA_API omniarray::Communicator* oa_mpi_new_world() {
  return omniarray::mpi::world().release();
}
