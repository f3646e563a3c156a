// The kernel cache. Whatever goes wrong with the folder only costs time.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace omniarray::detail {

/// The bytes stored under `key`, or else those of `build`, which are then stored. A build is
/// profiled under `name`. Stored bytes that `is_current` refuses are replaced.
std::string cached_build(std::string_view name, std::string_view key,
                         const std::function<std::string()>& build,
                         const std::function<bool(std::string_view)>& is_current = {});

/// A strong hash, in hexadecimal.
std::string digest(std::string_view bytes);

}  // namespace omniarray::detail
