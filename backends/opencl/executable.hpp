// A compiled kernel: built through the disk cache, and put in the queue.
#pragma once

#include <omniarray/sdk/gpu/grid.hpp>
#include <set>
#include <span>

#include "properties.hpp"
#include "queue.hpp"

namespace omniarray::opencl {

struct Build {
  std::string name;  ///< for the profile
  std::string text;
  std::string options;
  const char* entry;
  bool relaxed_math = false;
};

struct Range {
  cl_uint dimensions = 1;
  sdk::gpu::Extents size{1, 1, 1};
  sdk::gpu::Extents group{1, 1, 1};
  sdk::gpu::Extents offset{};
};

/// What clSetKernelArg takes.
struct Argument {
  std::size_t bytes;
  const void* value;
};

/// Any thread may call it at any time.
class Executable {
 public:
  /// Throws OA_COMPILE_FAILED with the places that the text's #line directives name.
  Executable(const Properties& device, Queue& queue, const Build& build);

  /// A property such as CL_KERNEL_WORK_GROUP_SIZE.
  template <class T>
  [[nodiscard]] T property(cl_kernel_work_group_info name) const {
    return query<T>(clGetKernelWorkGroupInfo, kernel_.get(), device_.id, name);
  }

  /// Whether a parameter points to constant memory. False if the driver does not say.
  [[nodiscard]] bool is_constant(cl_uint parameter) const;

  /// Returns the driver's answer to the launch, which callers can explain best.
  [[nodiscard]] cl_int enqueue(const Range& range, std::span<const Argument> arguments);

 private:
  /// What PoCL compiles a kernel anew for.
  struct Specialisation {
    sdk::gpu::Extents group;
    bool has_offset;
    bool is_wide;

    auto operator<=>(const Specialisation&) const = default;
  };

  cl_int launch(const Range& range, std::span<const Argument> arguments, cl_event* event);
  bool is_settled(const Specialisation& specialisation);

  const Properties& device_;
  Queue& queue_;
  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_;
  std::mutex mutex_;
  std::set<Specialisation> settled_;
};

}  // namespace omniarray::opencl
