#include "queue.hpp"

#include <omniarray/sdk/gpu/process.hpp>
#include <utility>
#include <vector>

namespace omniarray::opencl {
namespace {

// Between one and two times this many launches may be outstanding.
constexpr int launches_per_mark = 128;

// A driver's threads may crash if its libraries are torn down under running work. Exit handlers run
// in reverse order, so this one, made after the driver has started, runs first.
class FinishAtExit {
 public:
  FinishAtExit() = default;
  FinishAtExit(const FinishAtExit&) = delete;
  FinishAtExit& operator=(const FinishAtExit&) = delete;
  ~FinishAtExit() {
    if (sdk::gpu::is_forked()) return;
    for (cl_command_queue queue : queues_) clFinish(queue);
  }

  void add(cl_command_queue queue) {
    const std::lock_guard lock(mutex_);
    queues_.push_back(queue);
  }

 private:
  std::mutex mutex_;
  std::vector<cl_command_queue> queues_;
};

}  // namespace

Queue::Queue(cl_device_id device)
    : context_(create("open the device", clCreateContext, nullptr, 1, &device, nullptr, nullptr)),
      queue_(create("create a queue", clCreateCommandQueue, context_.get(), device,
                    CL_QUEUE_PROFILING_ENABLE)) {
  static FinishAtExit at_exit;
  at_exit.add(queue_.get());
}

cl_context Queue::context() const {
  sdk::gpu::refuse_if_forked();
  return context_.get();
}

cl_command_queue Queue::get() const {
  sdk::gpu::refuse_if_forked();
  return queue_.get();
}

Owned<cl_event> Queue::mark() const {
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(get(), 0, nullptr, &event), "record an event");
  return Owned<cl_event>(event);
}

void Queue::flush() const { check(clFlush(get()), "start its work"); }

void Queue::submit() {
  flush();
  Owned<cl_event> earlier;
  {
    const std::lock_guard lock(mutex_);
    if (++launches_ < launches_per_mark) return;
    launches_ = 0;
    earlier = std::exchange(last_mark_, mark());
  }
  if (earlier) wait_for(earlier);
}

void Queue::finish() const { check(clFinish(get()), "finish its work"); }

void wait_for(const Owned<cl_event>& event) {
  sdk::gpu::refuse_if_forked();
  cl_event handle = event.get();
  check(clWaitForEvents(1, &handle), "finish its work");
}

cl_int status_of(const Owned<cl_event>& event) {
  sdk::gpu::refuse_if_forked();
  return query<cl_int>(clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
}

}  // namespace omniarray::opencl
