// A copy of OpenBLAS that is this plugin's alone, and that starts no threads.
//
// OpenBLAS has one pool and one thread count for a whole process. Its threads would compete with
// the backend's, ignore a TBB arena and keep a floating-point mode of their own, and turning them
// off would slow down an application that uses OpenBLAS itself. So the backend's threads share out
// the work, and call a copy that is loaded into a namespace of its own.
#pragma once

#include <omniarray/abi/matmul.h>

namespace omniarray::sdk::host {

/// While it lives, this thread may call OpenBLAS, and fork() waits. A thread holds one at a time.
class OpenBlas {
 public:
  /// Loads the library on the first call. Throws, with cause and cure, if it cannot.
  static void load();

  /// Whether each small product of this form takes a lock that all threads share. From here on,
  /// `load` must have succeeded.
  static bool locks_when_small(const oa_product& product);

  OpenBlas() noexcept;
  ~OpenBlas();
  OpenBlas(const OpenBlas&) = delete;
  OpenBlas& operator=(const OpenBlas&) = delete;

  /// The sizes must fit in an int.
  void multiply(const oa_product& product) const;
  /// For one `a` and its own transpose. It writes only on and above the diagonal.
  void multiply_upper(const oa_product& product) const;

 private:
  struct Api;
  const Api& api_;
};

}  // namespace omniarray::sdk::host
