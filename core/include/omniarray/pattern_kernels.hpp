// Kernels from snippets of OpenCL C, on the schedules of the built-in operations.
//
// In a snippet, `i` is the element's row-major position and `n` the number of elements. An array
// that is only used as `x[i]` may be any view, and is broadcast against the others. One that is
// indexed in any other way is a row-major table of any size.
#pragma once

#include <omniarray/arguments.hpp>
#include <omniarray/axes.hpp>
#include <omniarray/event.hpp>
#include <string>

namespace omniarray {

namespace detail {
class Pattern;
}

struct PatternOptions {
  /// For messages and the profile: a C identifier.
  std::string name;
  /// Helper functions, types and macros.
  std::string preamble;
  /// -D and -I, as for a KernelSource.
  std::string options;
};

// NOLINTBEGIN(modernize-use-nodiscard): a blocking launch needs no event

/// Runs statements for each element: `ElementwiseKernel("float* a", "a[i] = sin(a[i]);")`.
class OA_API ElementwiseKernel {
 public:
  ElementwiseKernel(std::string parameters, std::string body, const PatternOptions& options = {});

  Event launch(const Arguments& arguments, const LaunchOptions& options = {}) const;

  template <std::convertible_to<Argument>... Each>
  Event operator()(const Each&... arguments) const {
    return launch(Arguments{Argument(arguments)...});
  }

 private:
  std::shared_ptr<detail::Pattern> pattern_;
};

struct Reduction {
  std::string parameters;  ///< "const float* x, const float* y"
  std::string type;        ///< of the totals: a number, a vector or a struct from the preamble
  std::string neutral;     ///< "0"
  std::string map;         ///< "x[i] * y[i]"
  std::string reduce;      ///< "a + b"; it must be associative and commutative
  /// The result, from the total `a`. It is needed if `type` is not a number.
  std::string finish;
  std::optional<DType> dtype;  ///< of the result; by default, `type`
  Axes axes;
};

/// Combines a value from each element.
class OA_API ReductionKernel {
 public:
  explicit ReductionKernel(const Reduction& definition, const PatternOptions& options = {});

  struct Launched {
    Array result;  ///< without the reduced axes
    Event event;   ///< has the result as its value, if that is one number
  };

  [[nodiscard]] Launched launch(const Arguments& arguments,
                                const LaunchOptions& options = {}) const;

  template <std::convertible_to<Argument>... Each>
  [[nodiscard]] Array operator()(const Each&... arguments) const {
    return launch(Arguments{Argument(arguments)...}, {.timed = false}).result;
  }

 private:
  std::shared_ptr<detail::Pattern> pattern_;
};

struct Scan {
  /// By default "const T* input, T* output", where T is `type`. One argument then serves as both.
  std::string parameters;
  std::string type;     ///< of the totals: a number, a vector or a struct from the preamble
  std::string neutral;  ///< "0"
  std::string map = "input[i]";
  std::string combine;  ///< of the earlier `a` and the later `b`; it must be associative
  /// If given, the scan starts again at each element for which this is true.
  std::string segment_start;
  /// Statements that use `item`, the total up to this element.
  std::string store = "output[i] = item;";
  bool exclusive = false;   ///< whether `item` leaves this element out
  std::optional<int> axis;  ///< needed for arrays with more than one
};

/// Keeps a running total along an axis.
class OA_API ScanKernel {
 public:
  explicit ScanKernel(const Scan& definition, const PatternOptions& options = {});

  Event launch(const Arguments& arguments, const LaunchOptions& options = {}) const;

  template <std::convertible_to<Argument>... Each>
  Event operator()(const Each&... arguments) const {
    return launch(Arguments{Argument(arguments)...});
  }

 private:
  std::shared_ptr<detail::Pattern> pattern_;
};

// NOLINTEND(modernize-use-nodiscard)

}  // namespace omniarray
