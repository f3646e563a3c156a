#include "handles.hpp"

#include <fmt/core.h>

#include <utility>

namespace omniarray::opencl {

Handles::Handles(cl_device_id device, const Queue& queue)
    : NativeHandles(OA_NATIVE_OPENCL, device, queue.context(), queue.get()), queue_(queue) {}

Handles::Adopted Handles::adopt(void* handle, std::int64_t first, std::int64_t end) {
  const auto memory = static_cast<cl_mem>(handle);
  const auto refuse = [](const std::string& why) { throw sdk::Failure(OA_OVER_LIMIT, why); };
  if (queue_.context() != query<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT))
    refuse("the cl_mem belongs to another context; create it in that of native_queue()");
  if (query<cl_mem_object_type>(clGetMemObjectInfo, memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    refuse("the cl_mem is not a buffer");
  constexpr cl_mem_flags limits =
      CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
  if ((query<cl_mem_flags>(clGetMemObjectInfo, memory, CL_MEM_FLAGS) & limits) != 0)
    refuse("the cl_mem must be CL_MEM_READ_WRITE, and readable by the host");
  const auto bytes = query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  if (first < 0 || std::cmp_greater(end, bytes))
    refuse(fmt::format("bytes {} to {} do not lie in a cl_mem of {}", first, end, bytes));
  check(clRetainMemObject(memory), "keep a buffer");
  return {reinterpret_cast<oa_buffer*>(memory), static_cast<std::uint64_t>(first)};
}

void Handles::disown(oa_buffer* buffer) {
  const Owned<cl_mem> owner(reinterpret_cast<cl_mem>(buffer));
  queue_.finish();
}

void Handles::order(void* first, void* then) {
  static_cast<void>(queue_.get());  // throws after fork
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(static_cast<cl_command_queue>(first), 0, nullptr, &event),
        "record an event");
  const Owned<cl_event> mark(event);
  check(clFlush(static_cast<cl_command_queue>(first)), "start its work");
  check(clEnqueueBarrierWithWaitList(static_cast<cl_command_queue>(then), 1, &event, nullptr),
        "order two queues");
}

}  // namespace omniarray::opencl
