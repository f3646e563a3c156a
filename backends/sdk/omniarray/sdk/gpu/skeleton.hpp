// Filling the holes of a kernel skeleton.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace omniarray::sdk::gpu {

using Holes = std::map<std::string, std::string, std::less<>>;

/// Replaces each `${name}`. Text between `$each` and `$end` is repeated for each of `repeats`,
/// whose holes come before those in `holes`.
std::string fill_holes(std::string_view skeleton, const Holes& holes,
                       std::span<const Holes> repeats = {});

}  // namespace omniarray::sdk::gpu
