#include "driver.hpp"

#include <omniarray/sdk/gpu/process.hpp>

#include "library.hpp"

namespace omniarray::cuda {
namespace {

constexpr const char* install_driver = "install NVIDIA's driver, or choose another backend";

std::string describe(const Driver& functions, CUresult result) {
  const char* text = nullptr;
  functions.error_text(result, &text);
  return fmt::format("{} (error {})", text != nullptr ? text : "unknown", static_cast<int>(result));
}

Driver start_driver() {
  // The name without a version is often the toolkit's stub, which only serves linkers.
  const Library library("libcuda.so.1");
  if (!library) {
    throw sdk::Failure(OA_UNAVAILABLE, "no NVIDIA driver was found: " + library.problem(),
                       install_driver);
  }
  Driver functions;
#define OA_X(member, declaration, symbol) \
  library.bind(functions.member, symbol, "update NVIDIA's driver");
  OA_CUDA_FUNCTIONS(OA_X)
#undef OA_X
  sdk::gpu::watch_for_fork("cuda");
  switch (const CUresult result = functions.init(0)) {
    case CUDA_SUCCESS:
      return functions;
    case CUDA_ERROR_STUB_LIBRARY:
      throw sdk::Failure(OA_UNAVAILABLE, "libcuda.so.1 is the CUDA Toolkit's stub, not a driver",
                         "take the stubs folder off LD_LIBRARY_PATH, and install NVIDIA's driver");
    case CUDA_ERROR_NO_DEVICE:
      throw sdk::Failure(OA_UNAVAILABLE, "the NVIDIA driver found no GPU",
                         "check nvidia-smi and CUDA_VISIBLE_DEVICES, or choose another backend");
    default:
      throw sdk::Failure(OA_UNAVAILABLE,
                         "the NVIDIA driver did not start: " + describe(functions, result),
                         "check that nvidia-smi works; after a driver update, restart the machine");
  }
}

template <class Body>
void release_in(const Queue& queue, const Body& body) noexcept {
  if (sdk::gpu::is_forked() || driver().push_context(queue.context) != CUDA_SUCCESS) return;
  body();
  CUcontext popped = nullptr;
  driver().pop_context(&popped);
}

}  // namespace

const Driver& driver() {
  static const Driver functions = start_driver();
  return functions;
}

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  throw sdk::Failure(result == CUDA_ERROR_OUT_OF_MEMORY ? OA_OUT_OF_MEMORY : OA_FAILED,
                     fmt::format("CUDA cannot {}: {}", action, describe(driver(), result)));
}

Queue::Queue(CUdevice device) {
  check(driver().retain_context(&context, device), "open the device");
  const Current current(*this);
  check(driver().create_stream(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
}

Current::Current(const Queue& queue) {
  sdk::gpu::refuse_if_forked();
  CUcontext found = nullptr;
  check(driver().current_context(&found), "read the current context");
  if (found == queue.context) return;
  check(driver().push_context(queue.context), "enter the device's context");
  pushed_ = true;
}

Current::~Current() {
  CUcontext popped = nullptr;
  if (pushed_) driver().pop_context(&popped);
}

void Release::operator()(CUevent event) const noexcept {
  release_in(*queue, [&] { driver().destroy_event(event); });
}

void Release::operator()(CUmodule module) const noexcept {
  release_in(*queue, [&] {
    driver().wait_for_stream(queue->stream);
    driver().unload_module(module);
  });
}

void Release::operator()(CUdeviceptr memory) const noexcept {
  release_in(*queue, [&] {
    driver().wait_for_stream(queue->stream);
    driver().deallocate(memory);
  });
}

void Release::operator()(std::byte* pinned) const noexcept {
  release_in(*queue, [&] { driver().deallocate_pinned(pinned); });
}

Owned<CUevent> create_event(const Queue& queue, unsigned flags) {
  CUevent event = nullptr;
  check(driver().create_event(&event, flags), "create an event");
  return {event, Release{&queue}};
}

}  // namespace omniarray::cuda
