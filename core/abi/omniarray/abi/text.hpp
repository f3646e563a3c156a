// Passing text and bytes across the ABI.
#pragma once

#include <omniarray/plugin.h>

#include <span>
#include <string>
#include <string_view>

namespace omniarray::abi {

/// Copies as much of `text` as fits, and ends it with a null.
inline void copy_text(std::span<char> target, std::string_view text) {
  target[text.copy(target.data(), target.size() - 1)] = '\0';
}

/// Fills `error` and returns `status`.
inline oa_status fail(oa_error* error, oa_status status, std::string_view message,
                      std::string_view cure = {}) {
  copy_text(error->message, message);
  copy_text(error->cure, cure);
  return status;
}

/// A sink that replaces the contents of `target`.
inline oa_sink sink_into(std::string& target) {
  return {&target, [](void* context, const void* bytes, size_t size) {
            static_cast<std::string*>(context)->assign(static_cast<const char*>(bytes), size);
          }};
}

}  // namespace omniarray::abi
