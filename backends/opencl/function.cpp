#include "function.hpp"

#include <fmt/core.h>

#include <atomic>

#include "embedded/dialect.cl.hpp"
#include "guard.hpp"

namespace omniarray::opencl {
namespace {

namespace gpu = sdk::gpu;

std::string options_for(const Properties& device) {
  const bool exact = (device.float32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  return fmt::format("-cl-std=CL1.2 -w -DOA_HAS_F64={:d} -DOA_HAS_FMA={:d}{}", device.has_float64,
                     (device.float32 & CL_FP_FMA) != 0,
                     exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

void build(cl_program program, cl_device_id device, const std::string& options) {
  const cl_int status = clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw sdk::Failure(OA_COMPILE_FAILED,
                       "the OpenCL compiler failed:\n" + query_text(clGetProgramBuildInfo, program,
                                                                    device, CL_PROGRAM_BUILD_LOG));
  }
  check(status, "build a kernel");
}

std::string binary_of(cl_program program) {
  std::string binary(query<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* target = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(target), &target, nullptr),
        "save a kernel");
  return binary;
}

Owned<cl_program> load_program(const Properties& device, cl_context context,
                               const gpu::Source& source) {
  const std::string options = options_for(device);
  const std::string text = std::string(embedded::dialect_cl) + source.text;
  Owned<cl_program> program;
  const std::string binary = sdk::cached_build(
      source.name, fmt::format("{}\n{}\n{}\n{}", device.name, device.driver, options, text), [&] {
        const char* characters = text.c_str();
        program =
            create("read a kernel", clCreateProgramWithSource, context, 1, &characters, nullptr);
        build(program.get(), device.id, options);
        return binary_of(program.get());
      });
  if (program) return program;

  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  program = create("load a kernel", clCreateProgramWithBinary, context, 1, &device.id, &size,
                   &bytes, nullptr);
  build(program.get(), device.id, options);
  return program;
}

class Function final : public gpu::Function {
 public:
  Function(const Properties& device, Queue& queue, const gpu::Source& source)
      : queue_(queue),
        program_(load_program(device, queue.context(), source)),
        kernel_(create("load a kernel", clCreateKernel, program_.get(), gpu::entry_point)),
        group_size_(source.group_size),
        settled_(!device.hardware.is_cpu) {}

  void enqueue(const gpu::Dispatch& dispatch) override {
    if (settled_) {
      launch(dispatch);
      return queue_.submit();
    }
    // PoCL finishes compiling at the first run, on a thread of its own. Waiting keeps that inside
    // the guard, and clear of the process's exit.
    const DriverGuard guard;
    launch(dispatch);
    queue_.finish();
    settled_ = true;
  }

 private:
  void launch(const gpu::Dispatch& dispatch) {
    cl_command_queue queue = queue_.get();
    // A kernel object holds its arguments until the launch.
    const std::lock_guard lock(mutex_);
    cl_uint position = 0;
    const auto set = [&](std::size_t bytes, const void* value) {
      check(clSetKernelArg(kernel_.get(), position++, bytes, value), "pass an argument");
    };
    for (oa_buffer* const& buffer : dispatch.buffers) set(sizeof(void*), &buffer);
    set(sizeof(void*), &dispatch.scratch);
    set(dispatch.block.size_bytes(), dispatch.block.data());
    set(std::max<std::size_t>(dispatch.local_bytes, sizeof(cl_ulong)), nullptr);
    const std::size_t threads = dispatch.groups * group_size_;
    check(clEnqueueNDRangeKernel(queue, kernel_.get(), 1, nullptr, &threads, &group_size_, 0,
                                 nullptr, nullptr),
          "launch a kernel");
  }

  Queue& queue_;
  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_;
  std::size_t group_size_;
  std::mutex mutex_;
  std::atomic<bool> settled_;
};

}  // namespace

std::unique_ptr<gpu::Function> build_function(const Properties& device, Queue& queue,
                                              const gpu::Source& source) {
  const DriverGuard guard;
  return std::make_unique<Function>(device, queue, source);
}

}  // namespace omniarray::opencl
