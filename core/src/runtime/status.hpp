// Turns the ABI's statuses into exceptions.
#pragma once

#include <omniarray/plugin.h>

#include <omniarray/errors.hpp>
#include <string>
#include <string_view>

namespace omniarray::detail {

/// A failure that crosses the ABI in either direction with its status and cure.
struct StatusError : DeviceError {
  StatusError(oa_status code, const std::string& why, const std::string& remedy = {})
      : DeviceError(remedy.empty() ? why : why + ". To fix: " + remedy),
        status(code),
        cause(why),
        cure(remedy) {}

  oa_status status;
  std::string cause;
  std::string cure;
};

/// Calls a slot whose last parameter is an oa_error. On failure, throws with `context` in front.
template <class Slot, class... Arguments>
void call_slot(std::string_view context, Slot slot, Arguments... arguments) {
  oa_error error;
  error.message[0] = error.cure[0] = '\0';
  const oa_status status = slot(arguments..., &error);
  if (status == OA_OK) return;
  error.message[sizeof error.message - 1] = error.cure[sizeof error.cure - 1] = '\0';
  const std::string cause =
      context.empty() ? error.message : std::string(context) + ": " + error.message;
  if (status == OA_OUT_OF_MEMORY) throw MemoryError(cause);
  throw StatusError(status, cause, error.cure);
}

}  // namespace omniarray::detail
