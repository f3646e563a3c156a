// What a kernel computes in place, and what is stored first.
#pragma once

#include "fusion/draft.hpp"

namespace omniarray::detail {

/// Where a kernel wants a pending value.
struct Use {
  const Value& value;
  const Address& address;
  /// Whether this kernel has it at another address too.
  bool is_second;
  /// Whether it is what a reduction combines.
  bool is_reduced;
};

bool should_store(const Trace& trace, const Draft& draft, const Use& use);

/// What becomes of a reduction.
enum class Role : std::uint8_t { main_loop, nested, stored };

Role choose_role(const Trace& trace, const Draft& draft, const Value& value, int parent);

/// Whether a reduction runs as a nested loop in every kernel that has it. It then rounds alike in
/// all.
bool always_nests(const Trace& trace, const Value& value);

/// The axes that a reduction combines, without those of extent 1.
Dims reduced_axes(const Value& value);

}  // namespace omniarray::detail
