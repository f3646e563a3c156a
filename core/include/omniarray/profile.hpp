// Seeing what ran.
#pragma once

#include <cstdint>
#include <memory>
#include <omniarray/export.hpp>
#include <string>
#include <vector>

namespace omniarray {

namespace detail {
struct Recording;
}

/// The total for one kind of work.
struct ProfileRow {
  std::string name;    ///< a kernel's operations; "upload" or "download"
  std::string device;  ///< empty for a compile
  std::int64_t count = 0;
  double seconds = 0;
  std::uint64_t bytes = 0;  ///< transferred; for a kernel, the size of its outputs
};

struct ProfileReport {
  std::vector<ProfileRow> kernels;   ///< one row for each distinct program
  std::vector<ProfileRow> compiles;  ///< builds that the disk cache could not spare
  std::vector<ProfileRow> transfers;
  std::int64_t launches = 0;     ///< the sum of the kernels' counts
  std::uint64_t peak_bytes = 0;  ///< the most device memory in use at once, above that at the start

  /// The table that OMNIARRAY_PROFILE=1 prints.
  [[nodiscard]] OA_API std::string table() const;
};

/// Records the work of all threads and devices while it lives.
class OA_API Profile {
 public:
  Profile();
  ~Profile();
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;

  /// Waits for the recorded kernels, and sums them up.
  [[nodiscard]] ProfileReport report() const;

 private:
  std::unique_ptr<detail::Recording> recording_;
};

}  // namespace omniarray
