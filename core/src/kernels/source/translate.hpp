// From a module to the text that a plugin compiles.
#pragma once

#include <omniarray/abi/source.h>

#include "kernels/source/module.hpp"
#include "kernels/source/options.hpp"

namespace omniarray::detail {

/// With bounds checks, each entry that has a pointer parameter takes one more parameter at the end:
/// `__global void* oa_report`. These are its 64-bit words.
enum ReportWord : std::uint8_t {
  report_parameter,  ///< 0, or one more than the number of the parameter that was left
  report_offset,     ///< signed: from that argument's start to the first byte that is outside
  report_sizes,      ///< from here on, the caller's: the bytes of each argument
};

/// In `report_parameter`, this stands for the first of the arrays that the source declares.
inline constexpr int first_reported_array = 1 << 16;

struct ReportFormat {
  struct Array {
    std::string name;
    std::size_t bytes;
    std::size_t item_bytes;
  };

  /// The length of `oa_report`; 0 without checks. Writes that miss their buffer go to the words
  /// after the sizes.
  std::size_t words = 0;
  std::vector<Array> arrays;
};

struct Target {
  oa_dialect dialect;
  /// Either one kernel, which becomes `oa_entry`; or plain functions, which keep their names and
  /// parameters. What these do not reach is left out, unless it is a type named `oa_...`.
  std::vector<std::string> entries;
  bool is_checked = false;
  bool has_float64 = true;
  bool is_cpu = false;
};

struct Translation {
  std::string text;
  std::uint32_t flags = 0;  ///< mask of oa_source_flag
  ReportFormat report;
};

/// Words that start with `oa_` are never renamed. Throws CompileError for what is unsupported.
Translation translate(const Module& module, const BuildOptions& options, const Target& target);

}  // namespace omniarray::detail
