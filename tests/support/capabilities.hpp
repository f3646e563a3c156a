// What a backend must have, and what becomes of a case that needs more than it has.
#pragma once

#include <omniarray/device.hpp>
#include <string>
#include <vector>

namespace omniarray::test {

inline const std::vector<DType> required_dtypes = {bool_, int32, int64, uint32, uint64, float32};

/// The property in which a skipped case names the capability, for the summary and the XML report.
inline constexpr const char* lacks_property = "lacks";

/// Skips the running case, since its device lacks `capability`. The caller must then return.
void skip_for_lack_of(const std::string& capability, const std::string& cause = {});

/// For the rest of the running case: where the library refuses an optional element type or a custom
/// kernel because the device does not declare it, that is a skip. Other failures stay failures.
/// Call it last in SetUp, since it may skip the case at once.
void excuse_missing_capabilities(Device device);

}  // namespace omniarray::test
