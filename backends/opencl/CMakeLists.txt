find_package(OpenCL 1.2 QUIET)
if(NOT OpenCL_FOUND)
  message(STATUS "Skipping the opencl backend: OpenCL's headers and loader were not found")
  return()
endif()

omniarray_add_plugin(opencl
  api.cpp executable.cpp function.cpp grid_kernel.cpp guard.cpp handles.cpp matmul.cpp
  plugin.cpp properties.cpp queue.cpp sort.cpp)
target_compile_definitions(omniarray_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(omniarray_opencl PRIVATE omniarray_sdk_gpu OpenCL::OpenCL)
omniarray_embed(omniarray_opencl dialect.cl pocl.cl)
