// What the C interface's handles are, and the guard round each of its functions.
#pragma once

#include <omniarray/omniarray.h>

#include <deque>
#include <omniarray/dynamic.hpp>

struct oa_array {
  omniarray::Array array;
};

struct oa_values {
  void add(const char* name, omniarray::dynamic::Value value);
  /// Holds the items of a list, or nothing for None, or else the one value.
  void assign(omniarray::dynamic::Value value);

  std::vector<omniarray::dynamic::Named> items;
  std::deque<std::string> names;  ///< what the items' names point into
};

struct oa_generator {
  std::shared_ptr<omniarray::random::Generator> generator;
};

// Plugins have their own meaning for the names oa_device, oa_kernel and oa_event, so those three
// stay incomplete.
namespace omniarray::c_api {

struct Failure {
  oa_result result;
  const char* message;  ///< the exception's
};
Failure classify(const std::exception_ptr& error) noexcept;

/// Keeps the message of the exception that is being handled, for oa_last_error.
oa_result note_failure() noexcept;

template <class Body>
oa_result guarded(const Body& body) noexcept {
  try {
    body();
    return OA_SUCCESS;
  } catch (...) {
    return note_failure();
  }
}

[[noreturn]] void refuse_null(const char* function, const char* parameter);

/// A pointer argument, checked. Use it as `OA_GIVEN(array)`.
template <class T>
T* given(T* pointer, const char* function, const char* parameter) {
  if (pointer == nullptr) refuse_null(function, parameter);
  return pointer;
}
#define OA_GIVEN(pointer) ::omniarray::c_api::given(pointer, function_name, #pointer)

/// The whole body of a function that returns an oa_result.
#define OA_GUARDED(...)                       \
  const char* const function_name = __func__; \
  return ::omniarray::c_api::guarded([&] { __VA_ARGS__; })

inline Device unwrap(oa_device* device) {
  return Device(*reinterpret_cast<detail::DeviceState*>(device));
}
inline oa_device* wrap(Device device) { return reinterpret_cast<oa_device*>(&device.state()); }

/// Makes a handle for the caller.
template <class Handle, class... Members>
void give(Handle** target, Members... members) {
  *target = new Handle{std::move(members)...};
}

/// Throws IndexError unless the index is less than the count.
std::size_t checked_index(const char* function, std::size_t index, std::size_t count);
/// Throws TypeError if the number is no type.
DType checked_dtype(const char* function, int dtype);

}  // namespace omniarray::c_api
