cmake_minimum_required(VERSION 3.22)
project(omniarray VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "NumPy-style arrays for C++20 on CUDA, OpenCL and CPU threads")

option(OMNIARRAY_OPENMP "Build the openmp backend if OpenMP is found" ON)
option(OMNIARRAY_TBB "Build the tbb backend if oneTBB is found" ON)
option(OMNIARRAY_OPENCL "Build the opencl backend if OpenCL is found" ON)
option(OMNIARRAY_CUDA "Build the cuda backend if the CUDA Toolkit is found" ON)
option(OMNIARRAY_APPS "Build the programs" ON)
option(OMNIARRAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(OMNIARRAY_BENCH "Build oa-bench" ${PROJECT_IS_TOP_LEVEL})
option(OMNIARRAY_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/settings.cmake)
include(cmake/embed.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(libs/cluster)
if(OMNIARRAY_APPS)
  add_subdirectory(apps)
endif()
if(OMNIARRAY_BENCH)
  add_subdirectory(bench)
endif()
if(OMNIARRAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
