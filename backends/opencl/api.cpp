#include "api.hpp"

#include <fmt/core.h>

#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/gpu/process.hpp>

namespace omniarray::opencl {
namespace {

std::string_view name_of(cl_int status) {
  switch (status) {
#define OA_X(name) \
  case name:       \
    return #name;
    OA_X(CL_DEVICE_NOT_AVAILABLE)
    OA_X(CL_COMPILER_NOT_AVAILABLE)
    OA_X(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    OA_X(CL_OUT_OF_RESOURCES)
    OA_X(CL_OUT_OF_HOST_MEMORY)
    OA_X(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    OA_X(CL_INVALID_COMMAND_QUEUE)
    OA_X(CL_INVALID_BINARY)
    OA_X(CL_INVALID_WORK_GROUP_SIZE)
    OA_X(CL_INVALID_BUFFER_SIZE)
#undef OA_X
    default:
      return "see CL/cl.h";
  }
}

template <class Handle>
void release(cl_int (*function)(Handle), Handle handle) noexcept {
  if (!sdk::gpu::is_forked()) function(handle);
}

}  // namespace

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  const bool no_room = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                       status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
  throw sdk::Failure(
      no_room ? OA_OUT_OF_MEMORY : OA_FAILED,
      fmt::format("OpenCL cannot {}: error {} ({})", action, status, name_of(status)));
}

void Release::operator()(cl_context context) const noexcept { release(clReleaseContext, context); }
void Release::operator()(cl_command_queue queue) const noexcept {
  release(clReleaseCommandQueue, queue);
}
void Release::operator()(cl_mem buffer) const noexcept { release(clReleaseMemObject, buffer); }
void Release::operator()(cl_program program) const noexcept { release(clReleaseProgram, program); }
void Release::operator()(cl_kernel kernel) const noexcept { release(clReleaseKernel, kernel); }
void Release::operator()(cl_event event) const noexcept { release(clReleaseEvent, event); }

}  // namespace omniarray::opencl
