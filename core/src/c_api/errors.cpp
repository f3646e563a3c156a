#include <fmt/core.h>

#include "c_api/handles.hpp"

namespace omniarray::c_api {
namespace {

thread_local std::exception_ptr last_failure;

template <class T>
bool is(const std::exception& error) {
  return dynamic_cast<const T*>(&error) != nullptr;
}

oa_result result_of(const std::exception& error) {
  if (is<ShapeError>(error)) return OA_SHAPE_ERROR;
  if (is<AxisError>(error)) return OA_AXIS_ERROR;
  if (is<ValueError>(error)) return OA_VALUE_ERROR;
  if (is<TypeError>(error)) return OA_TYPE_ERROR;
  if (is<IndexError>(error)) return OA_INDEX_ERROR;
  if (is<CompileError>(error)) return OA_COMPILE_ERROR;
  if (is<FileError>(error)) return OA_FILE_ERROR;
  if (is<MemoryError>(error) || is<std::bad_alloc>(error)) return OA_MEMORY_ERROR;
  return is<DeviceError>(error) ? OA_DEVICE_ERROR : OA_OTHER_ERROR;
}

}  // namespace

// Rethrowing does not copy in this ABI, so the message lives as long as `error`.
Failure classify(const std::exception_ptr& error) noexcept {
  if (!error) return {OA_SUCCESS, ""};
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    return {result_of(known), known.what()};
  } catch (...) {
    return {OA_OTHER_ERROR, "an exception of unknown type"};
  }
}

oa_result note_failure() noexcept {
  last_failure = std::current_exception();
  return classify(last_failure).result;
}

void refuse_null(const char* function, const char* parameter) {
  throw ValueError(fmt::format("{}: {} is null", function, parameter));
}

}  // namespace omniarray::c_api

const char* oa_last_error() {
  return omniarray::c_api::classify(omniarray::c_api::last_failure).message;
}

const char* oa_version() { return OA_VERSION; }
