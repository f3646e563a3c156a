// Running pending work. Call these without Lock::graph.
#pragma once

#include <span>

#include "fusion/graph.hpp"

namespace omniarray::detail {

/// If set, each function below starts by calling it.
extern std::atomic<void (*)()> evaluation_hook;

/// Fills the values. The work may still be in the device's queue on return.
void evaluate(std::span<const ValuePtr> values);

/// Computes a pending elementwise value, or a scatter, into part of a filled one, and leaves it
/// pending. The only elements of the target that it may read are those that it writes, each in its
/// own place.
void evaluate_into(const ValuePtr& value, const Source& target);

/// Fills a value, and throws IndexError if a check behind it has failed.
void evaluate_for_reading(const ValuePtr& value);

}  // namespace omniarray::detail
