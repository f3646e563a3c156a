// Lending an array's memory to a kernel that the graph knows nothing about.
#pragma once

#include <exception>

#include "fusion/storage.hpp"

namespace omniarray::detail {

/// The kernel sees the contents as they were when the loan was made, and whatever was computed from
/// those keeps its values.
class Loan {
 public:
  enum class Use : std::uint8_t { read, update, overwrite };

  /// A deferred loan is opened and closed later, by another thread. If it writes, the storage holds
  /// a promise until then, on which anything may be recorded. The storage must have elements, and
  /// for a deferred loan must not be shared with the outside.
  Loan(std::shared_ptr<Storage> storage, Use use, bool is_deferred);
  ~Loan();
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  /// Computes the contents, and throws any error behind them. Open the loans that read first.
  oa_buffer* open();
  /// The kernel is in the device's queue.
  void close();
  /// The kernel has failed. Whoever needs a deferred loan's result gets `error`.
  void fail(const std::exception_ptr& error);

 private:
  void promise(Storage& storage);
  void stop_reading();
  /// A value that nothing else can see: the contents if possible, or else a copy or a new one.
  ValuePtr take_contents();

  std::shared_ptr<Storage> storage_;  // only if the loan writes and is not deferred
  Use use_;
  ValuePtr value_;            // what is lent
  Value* reading_ = nullptr;  // the same, while it counts this among its readers
  ValuePtr promise_;
};

}  // namespace omniarray::detail
