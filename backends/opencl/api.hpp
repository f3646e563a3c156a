// OpenCL 1.2 with exceptions, and owners for its handles.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>

namespace omniarray::opencl {

/// Throws unless `status` is success. `action` completes "cannot ...".
void check(cl_int status, std::string_view action);

/// After fork it leaves the handle: the driver's locks may be held by threads that are gone.
struct Release {
  void operator()(cl_context context) const noexcept;
  void operator()(cl_command_queue queue) const noexcept;
  void operator()(cl_mem buffer) const noexcept;
  void operator()(cl_program program) const noexcept;
  void operator()(cl_kernel kernel) const noexcept;
  void operator()(cl_event event) const noexcept;
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a function such as clCreateBuffer, whose last parameter receives the status.
template <class Function, class... Arguments>
auto create(std::string_view action, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owned<decltype(function(arguments..., &status))> handle(function(arguments..., &status));
  check(status, action);
  return handle;
}

/// A property of fixed size, from a function such as clGetDeviceInfo.
template <class T, class Function, class... Arguments>
T query(Function function, Arguments... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some properties are handles
  check(function(arguments..., sizeof(T), &value, nullptr), "read a property");
  return value;
}

/// A property that is text.
template <class Function, class... Arguments>
std::string query_text(Function function, Arguments... arguments) {
  std::size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), "read a property");
  std::string text(size, '\0');
  check(function(arguments..., size, text.data(), nullptr), "read a property");
  text.erase(text.find_last_not_of(std::string_view("\0 ", 2)) + 1);
  return text;
}

}  // namespace omniarray::opencl
