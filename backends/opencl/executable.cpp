#include "executable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/gpu/mapped_text.hpp>
#include <thread>

#include "guard.hpp"

namespace omniarray::opencl {
namespace {

namespace gpu = sdk::gpu;

constexpr std::uint64_t pocl_wide_grid = 65535;

std::string options_for(const Properties& device, const Build& build) {
  std::string options = "-cl-std=CL1.2 -w";
  if (!build.options.empty()) options += " " + build.options;
  if (build.relaxed_math) {
    options += " -cl-fast-relaxed-math";
  } else if ((device.float32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  // With carets on, Clang counts its errors on stderr. PoCL has no option for that, but hands Clang
  // what follows a tab as an option of its own. A release that does not just defines a macro.
  if (device.is_pocl) options += " -DOA_QUIET=\t-fno-caret-diagnostics";
  return options;
}

std::string binary_of(cl_program program) {
  std::string binary(query<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* target = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(target), &target, nullptr),
        "save a kernel");
  return binary;
}

Owned<cl_program> load_program(const Properties& device, cl_context context, const Build& build) {
  const std::string options = options_for(device, build);
  const gpu::MappedText source(build.text, "generated");
  Owned<cl_program> program;
  const auto compile = [&] {
    const cl_int status =
        clBuildProgram(program.get(), 1, &device.id, options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
      const std::string log =
          query_text(clGetProgramBuildInfo, program.get(), device.id, CL_PROGRAM_BUILD_LOG);
      throw sdk::Failure(OA_COMPILE_FAILED,
                         "the OpenCL compiler failed:\n" + source.explain_clang(log));
    }
    check(status, "build a kernel");
  };
  const std::string binary = sdk::cached_build(
      build.name, fmt::format("{}\n{}\n{}\n{}", device.name, device.driver, options, source.text()),
      [&] {
        const char* characters = source.text().c_str();
        program =
            create("read a kernel", clCreateProgramWithSource, context, 1, &characters, nullptr);
        compile();
        return binary_of(program.get());
      });
  if (program) return program;

  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  program = create("load a kernel", clCreateProgramWithBinary, context, 1, &device.id, &size,
                   &bytes, nullptr);
  compile();
  return program;
}

std::array<std::size_t, 3> sizes_of(const gpu::Extents& extents) {
  return {extents[0], extents[1], extents[2]};
}

}  // namespace

Executable::Executable(const Properties& device, Queue& queue, const Build& build)
    : device_(device), queue_(queue) {
  const DriverGuard guard;
  program_ = load_program(device, queue.context(), build);
  kernel_ = create("load a kernel", clCreateKernel, program_.get(), build.entry);
}

cl_int Executable::enqueue(const Range& range, std::span<const Argument> arguments) {
  const Specialisation specialisation{range.group, range.offset != gpu::Extents{},
                                      std::ranges::max(range.size) >= pocl_wide_grid};
  if (!device_.hardware.is_cpu || is_settled(specialisation)) {
    const cl_int status = launch(range, arguments, nullptr);
    if (status == CL_SUCCESS) queue_.submit();
    return status;
  }
  // PoCL finishes compiling just before the first run, on a thread of its own. Waiting for the run
  // to start keeps that inside the guard, and clear of the process's exit.
  const DriverGuard guard;
  cl_event handle = nullptr;
  if (const cl_int status = launch(range, arguments, &handle); status != CL_SUCCESS) return status;
  const Owned<cl_event> event(handle);
  queue_.submit();
  while (status_of(event) > CL_RUNNING) std::this_thread::sleep_for(std::chrono::microseconds(200));
  const std::lock_guard lock(mutex_);
  settled_.insert(specialisation);
  return CL_SUCCESS;
}

bool Executable::is_constant(cl_uint parameter) const {
  cl_kernel_arg_address_qualifier space = 0;
  return clGetKernelArgInfo(kernel_.get(), parameter, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                            sizeof(space), &space, nullptr) == CL_SUCCESS &&
         space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

bool Executable::is_settled(const Specialisation& specialisation) {
  const std::lock_guard lock(mutex_);
  return settled_.contains(specialisation);
}

cl_int Executable::launch(const Range& range, std::span<const Argument> arguments,
                          cl_event* event) {
  cl_command_queue queue = queue_.get();
  // A kernel object holds its arguments until the launch.
  const std::lock_guard lock(mutex_);
  cl_uint position = 0;
  for (const Argument& argument : arguments) {
    check(clSetKernelArg(kernel_.get(), position++, argument.bytes, argument.value),
          "pass an argument");
  }
  return clEnqueueNDRangeKernel(queue, kernel_.get(), range.dimensions,
                                sizes_of(range.offset).data(), sizes_of(range.size).data(),
                                sizes_of(range.group).data(), 0, nullptr, event);
}

}  // namespace omniarray::opencl
