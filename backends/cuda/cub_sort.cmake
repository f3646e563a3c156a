# The one file that needs nvcc. Without it, the shared kernels sort long rows too.
set(OMNIARRAY_CUB_ARCHITECTURES "80;90" CACHE STRING
    "GPUs to compile CUB's sort for, oldest first. The last also serves newer ones. May be empty")

set(flags -std=c++17 -O3 --extended-lambda --expt-relaxed-constexpr -Xfatbin=-compress-all
          -Xcompiler=-fPIC,-fvisibility=hidden -I${PROJECT_SOURCE_DIR}/core/abi)
foreach(architecture IN LISTS OMNIARRAY_CUB_ARCHITECTURES)
  list(APPEND flags -gencode=arch=compute_${architecture},code=sm_${architecture})
  set(portable -gencode=arch=compute_${architecture},code=compute_${architecture})
endforeach()

# nvcc refuses a host compiler or an architecture that it does not know.
if(OMNIARRAY_CUB_ARCHITECTURES AND TARGET CUDA::cudart_static)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${portable} -E -x cu /dev/null
                  RESULT_VARIABLE refusal OUTPUT_QUIET ERROR_QUIET)
endif()
if(NOT refusal EQUAL 0)
  message(STATUS "Skipping CUB's sort: no nvcc compiles for '${OMNIARRAY_CUB_ARCHITECTURES}'")
  return()
endif()

add_custom_command(OUTPUT cub_sort.o
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CUDAToolkit_NVCC_EXECUTABLE} ${flags} ${portable}
          -c ${CMAKE_CURRENT_SOURCE_DIR}/cub_sort.cu -o cub_sort.o
  DEPENDS cub_sort.cu cub_sort.hpp ${PROJECT_SOURCE_DIR}/core/abi/omniarray/abi/sort.h
          ${PROJECT_SOURCE_DIR}/core/abi/omniarray/abi/sort_keys.hpp
  COMMENT "Compiling CUB's sort" VERBATIM)
omniarray_add_companion(sort_cub ${CMAKE_CURRENT_BINARY_DIR}/cub_sort.o)
target_link_libraries(omniarray_sort_cub PRIVATE CUDA::cudart_static)
