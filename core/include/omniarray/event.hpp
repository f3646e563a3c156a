// The launch of a custom kernel: how it starts, and how it ends.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <omniarray/device.hpp>
#include <omniarray/errors.hpp>
#include <optional>
#include <variant>

namespace omniarray {

namespace detail {
class Completion;
}

struct LaunchOptions {
  /// If false, the call returns once its arguments are checked and a grid kernel is compiled. Host
  /// memory is then in use until the event is done.
  bool blocking = true;
  /// If false, the event has no time, which saves a GPU a few microseconds.
  bool timed = true;
  /// Where to run if no argument is an array. Otherwise the default device.
  std::optional<Device> device;
};

/// What a launch gave.
struct Outcome {
  /// The value as a T. Throws the error if there is one, and TypeError if there is no value.
  template <Element T>
  [[nodiscard]] T get() const {
    if (error) std::rethrow_exception(error);
    if (!value) throw TypeError("this launch returns no value");
    return std::visit(
        []<class Held>(Held number) -> T {
          if constexpr (ComplexElement<Held> && !ComplexElement<T>) {
            throw TypeError("this launch returns a complex value");
          } else {
            return static_cast<T>(number);
          }
        },
        value->value());
  }

  std::optional<Scalar> value;  ///< what a native function returned
  std::exception_ptr error;
};

/// A handle to a launch. Dropping it neither waits nor cancels.
class OA_API Event {
 public:
  /// One that is done, with no value and no time.
  Event() = default;
  explicit Event(std::shared_ptr<detail::Completion> completion)
      : completion_(std::move(completion)) {}

  /// Whether the launch has ended, well or not. It does not wait.
  [[nodiscard]] bool is_done() const;
  /// Waits, and throws the launch's error if it has one.
  void wait() const;
  /// Waits, and throws nothing.
  [[nodiscard]] Outcome outcome() const;
  /// Waits for the value of a native function.
  template <Element T>
  [[nodiscard]] T value() const {
    return outcome().get<T>();
  }
  /// Waits, and gives the time that the kernel ran on its device, without compiling and transfers.
  [[nodiscard]] double seconds() const;

  /// Calls `callback` once the launch has ended. Callbacks run one at a time on a thread of the
  /// library, and may call it. The new event is done when the callback is, and has what it threw.
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  Event then(std::function<void(const Outcome&)> callback) const;

 private:
  std::shared_ptr<detail::Completion> completion_;
};

}  // namespace omniarray
