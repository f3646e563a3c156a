// The preprocessor of OpenCL C. Every backend gets its output, so they all see one program.
#pragma once

#include <memory>

#include "kernels/source/options.hpp"
#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

class Preprocessor {
 public:
  /// `has_float64` decides whether cl_khr_fp64 is defined.
  Preprocessor(const BuildOptions& options, bool has_float64);
  ~Preprocessor();

  /// Macros carry over to later calls. A quoted #include is first looked for beside `file_name`.
  /// Throws CompileError.
  Tokens run(std::string_view text, const std::string& file_name);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace omniarray::detail
