// Choosing between float32 and float64.
#pragma once

#include <string>

#include "dataset.hpp"

namespace omniarray::cluster {

/// The message, if squared distances among the points and `centres` would leave the type's range.
std::optional<std::string> range_problem(const Dataset& data, const Rows& centres);

/// Whether rounding to the type of the arithmetic could show in the inertia of `centres`.
bool is_too_coarse(const Dataset& data, const Rows& centres, const Assignment& assignment);

/// Runs `attempt`, which returns whether the type was fine enough for its result. Unless the caller
/// chose one, the type is float32 if that holds `natural`, and float64 if not or if that fails.
void in_enough_precision(const Source& source, DType natural, std::optional<DType> chosen,
                         const Rows& centres, const std::function<bool(Dataset&)>& attempt);

}  // namespace omniarray::cluster
