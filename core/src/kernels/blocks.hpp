// Getting the memory of a call's arguments to where its kernel runs, and back.
#pragma once

#include "kernels/invocation.hpp"

namespace omniarray::detail {

class Block;

/// Views of one storage share a block, and so does host memory that is passed twice. Other host
/// memory that overlaps what is written is read from a copy.
class Blocks {
 public:
  /// Borrows the arrays as they are now; see Loan. Throws if written host memory overlaps.
  Blocks(Invocation& call, bool is_deferred);
  ~Blocks();

  /// Sets the buffer of each region.
  void open();
  /// After the kernel is queued. Host memory has its results on return.
  void close();
  void fail(const std::exception_ptr& error);

 private:
  boost::container::small_vector<std::unique_ptr<Block>, 8> blocks_;
};

}  // namespace omniarray::detail
