#include "module.hpp"

namespace omniarray::cuda {

Module::Module(const Queue& queue, const Binary& binary)
    : queue_(queue), module_(nullptr, Release{&queue}) {
  const Current current(queue_);
  CUmodule module = nullptr;
  check(driver().load_module(&module, binary.image.data()), "load a kernel");
  module_.reset(module);
  check(driver().find_function(&function_, module, binary.symbol.c_str()), "load a kernel");
  check(driver().function_attribute(&max_threads_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                    function_),
        "describe a kernel");
  check(driver().function_attribute(&static_shared_bytes_, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                    function_),
        "describe a kernel");
}

void Module::allow_shared_bytes(std::uint64_t bytes) {
  const Current current(queue_);
  check(driver().configure_function(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                    static_cast<int>(bytes)),
        "give a kernel more shared memory");
}

void Module::launch(const Launch& launch) const {
  const Current current(queue_);
  const auto& [blocks, threads, shared_bytes, parameters] = launch;
  check(driver().launch(function_, blocks[0], blocks[1], blocks[2], threads[0], threads[1],
                        threads[2], shared_bytes, queue_.stream, const_cast<void**>(parameters),
                        nullptr),
        "launch a kernel");
}

void Module::finish() const {
  const Current current(queue_);
  check(driver().wait_for_stream(queue_.stream), "finish its work");
}

}  // namespace omniarray::cuda
