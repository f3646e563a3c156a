# Only the toolkit's headers are needed: the driver and NVRTC are loaded at run time.
find_package(CUDAToolkit 11.2 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(STATUS "Skipping the cuda backend: the CUDA Toolkit was not found")
  return()
endif()

# What needs no driver stands alone, so that tests can use it on a machine without a GPU.
add_library(omniarray_cuda_compiler STATIC compiler.cpp grid_kernel.cpp grid_source.cpp library.cpp)
target_include_directories(omniarray_cuda_compiler PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(omniarray_cuda_compiler SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(omniarray_cuda_compiler PUBLIC omniarray_sdk_gpu ${CMAKE_DL_LIBS})
omniarray_embed(omniarray_cuda_compiler dialect.cuh grid.cuh native.cuh)

omniarray_add_plugin(cuda driver.cpp handles.cpp matmul.cpp module.cpp plugin.cpp sort.cpp staging.cpp)
target_link_libraries(omniarray_cuda PRIVATE omniarray_cuda_compiler)

include(cub_sort.cmake)
