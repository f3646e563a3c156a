// The arguments of a custom kernel, checked against its signature.
#pragma once

#include <omniarray/arguments.hpp>
#include <omniarray/event.hpp>

#include "kernels/signature.hpp"
#include "ops/view.hpp"

namespace omniarray::detail {

/// The memory behind a pointer: a view of a storage, or host memory.
struct Region {
  [[nodiscard]] std::size_t bytes() const { return layout.size() * item_size; }
  [[nodiscard]] std::size_t byte_offset() const { return layout.offset * item_size; }
  /// From here on the kernel gets a dense copy of an array, or a copy of host memory.
  void detach();

  std::shared_ptr<Storage> storage;  ///< null for host memory
  std::byte* address = nullptr;      ///< of host memory
  Layout layout;
  std::size_t item_size = 1;
  std::optional<DType> dtype;
  /// Whether the last axis holds the two parts of complex numbers.
  bool holds_pairs = false;
  bool is_read = true;  ///< whether the kernel needs the contents
  bool is_written = false;
  bool is_detached = false;  ///< whether host memory is copied, and the copy dropped
  /// Set while the kernel runs, unless there are no elements. For a native function it is a host
  /// address.
  oa_buffer* buffer = nullptr;
};

struct BoundArgument {
  std::optional<Region> region;
  boost::container::small_vector<std::uint64_t, 2> value;  ///< padded with zeros
  std::size_t local_bytes = 0;
};

struct Invocation {
  /// Throws an E that names the kernel and a parameter.
  template <class E, class... Each>
  [[noreturn]] void refuse(std::size_t number, fmt::format_string<Each...> format,
                           Each&&... values) const {
    fail<E>(signature->name, "parameter '{}' {}", signature->parameters[number].name,
            fmt::format(format, std::forward<Each>(values)...));
  }

  /// Checks that an argument can be a plain pointer: it is dense, and aligned for its type.
  void require_contiguous(std::size_t number) const;
  /// The size of all that the kernel writes, for the profile.
  [[nodiscard]] std::uint64_t output_bytes() const;

  std::shared_ptr<const Signature> signature;
  DeviceState& device;
  /// Whether the code runs on the host, whatever the device.
  bool is_native = false;
  std::vector<BoundArgument> arguments;
};

/// The device of the arrays among the arguments, or else that of the options, or else the default.
DeviceState& device_for(std::string_view kernel, const Arguments& arguments,
                        const LaunchOptions& options);

/// Checks the number, kinds and types of the arguments, and converts the numbers. It runs nothing.
Invocation bind(std::shared_ptr<const Signature> signature, const Arguments& arguments,
                DeviceState& device, bool is_native = false);

}  // namespace omniarray::detail
