// A user's OpenCL C with its variants, and what each device gets of it.
#pragma once

#include <omniarray/grid_kernel.hpp>

#include "kernels/source/translate.hpp"
#include "runtime/memo.hpp"
#include "runtime/source_kernel.hpp"

namespace omniarray::detail {

/// A kernel, compiled for one device.
struct GridBuild {
  Function function;
  std::shared_ptr<const Signature> signature;
  std::shared_ptr<SourceKernel> kernel;
  ReportFormat report;  ///< of the BoundsReport after its own arguments, if it takes one
};

class GridSource {
 public:
  /// Throws CompileError.
  GridSource(std::string text, const SourceOptions& options);

  [[nodiscard]] const std::vector<std::string>& kernel_names() const { return names_; }
  /// Throws CompileError if no arguments could be passed to it.
  void check_signature(const std::string& kernel);
  std::shared_ptr<const GridBuild> build(const std::string& kernel, DeviceState& device,
                                         bool is_checked);

 private:
  /// Of the variant for a backend, or for "" of the main text.
  std::shared_ptr<const Module> module(const std::string& backend, bool has_float64);
  [[nodiscard]] bool has_variant(const std::string& backend, const std::string& kernel) const;
  GridBuild compile(const std::string& kernel, DeviceState& device, bool is_checked);

  std::map<std::string, std::string> texts_;  // by backend
  std::string file_name_;
  BuildOptions options_;
  std::vector<std::string> names_;
  Memo<const Module> modules_;
  Memo<const GridBuild, 1024> builds_;
};

}  // namespace omniarray::detail
