// A kernel's parameters: a pointer for each slot, one to scratch memory, and a block of numbers.
#pragma once

#include <omniarray/sdk/gpu/plan.hpp>
#include <span>
#include <string>
#include <vector>

namespace omniarray::sdk::gpu {

/// Where each number of a launch sits in the block, for the generator and the launcher alike. The
/// block is a Layout and then 64-bit words.
class Arguments {
 public:
  /// The most that parameters take beyond what oa_device_info::max_argument_bytes counts.
  static constexpr std::uint32_t overhead_bytes = 256;

  explicit Arguments(const Analysis& analysis);

  /// The block for a launch, with room for the Layout at its start.
  [[nodiscard]] std::vector<std::int64_t> pack(const oa_launch& launch, const Tile& tile) const;

  /// The definition of the block's type, `oa_arguments`. The parameter's name is `a`.
  [[nodiscard]] std::string type_source() const;
  /// The parameters `b<slot>`.
  [[nodiscard]] std::string slots_source() const;
  /// Declares each extent `e<axis>`, each access's first element `m<access>` (a pointer, or for an
  /// INDEX a number), and each dynamic stride `s<access>_<axis>`.
  [[nodiscard]] std::string names_source() const;
  [[nodiscard]] std::string scalar_source(int scalar) const;
  /// What `oa_quotient` needs to divide by the radix of an axis; empty where there is none.
  [[nodiscard]] std::string divider_source(int axis) const;

  /// The reciprocal that kernels/division.h needs for an integer SCALAR that divides; empty where
  /// there is none.
  [[nodiscard]] std::string reciprocal_source(int value) const;

 private:
  const Program& program_;
  std::vector<int> dynamic_strides_;  ///< positions in the table of strides
  std::vector<int> divided_axes_;
  std::vector<int> divisors_;  ///< SCALAR instructions
  int first_scalar_;
  int first_divider_;
  int first_reciprocal_;
};

}  // namespace omniarray::sdk::gpu
