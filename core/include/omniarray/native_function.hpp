// Functions in C, C++ or Fortran that are compiled at run time, and run on the host.
#pragma once

#include <omniarray/arguments.hpp>
#include <omniarray/event.hpp>
#include <omniarray/language.hpp>
#include <string>

namespace omniarray {

namespace detail {
class NativeProgram;
}

struct NativeOptions {
  Language language = Language::c;
  /// More words for the compiler, such as "-DN=4 -I include -lm". No shell sees them. Put double
  /// quotes round a word with spaces.
  std::string options;
  /// What messages call the source.
  std::string file_name = "source";
};

/// Its parameters may be numbers, pointers, and pointers to oa_array_descriptor. It may use OpenMP.
/// Arrays on a device that is not the host are copied there and back.
class OA_API NativeFunction {
 public:
  /// Compiles `source`. Throws CompileError, or DeviceError if there is no compiler.
  NativeFunction(std::string source, std::string name, const NativeOptions& options = {});

  // NOLINTBEGIN(modernize-use-nodiscard): a blocking launch needs no event
  /// The event has the function's return value.
  Event launch(const Arguments& arguments, const LaunchOptions& options = {}) const;

  template <std::convertible_to<Argument>... Each>
  Event operator()(const Each&... arguments) const {
    return launch(Arguments{Argument(arguments)...});
  }
  // NOLINTEND(modernize-use-nodiscard)

 private:
  std::shared_ptr<detail::NativeProgram> program_;
};

}  // namespace omniarray
