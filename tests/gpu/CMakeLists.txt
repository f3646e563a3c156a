if(NOT TARGET omniarray_opencl AND NOT TARGET omniarray_cuda)
  return()
endif()

omniarray_add_test_program(gpu-tests
  cases.cpp driver_test.cpp grid_checks.cpp grid_test.cpp nvrtc_test.cpp pattern_cases.cpp
  schedule_test.cpp)
target_link_libraries(gpu-tests PRIVATE omniarray_kernel_suite)

# With two compute units, the cases reach the kernels that a real GPU gets for large arrays.
foreach(backend IN ITEMS opencl cuda)
  if(TARGET omniarray_${backend})
    omniarray_add_test(gpu.${backend} COMMAND gpu-tests --gtest_filter=*/${backend}
      ENVIRONMENT OMNIARRAY_GPU_TUNING=units=2)
    # A GPU's kernels even on a CPU, with 64-bit indices and groups that must take several turns.
    omniarray_add_test(gpu.${backend}.wide COMMAND gpu-tests --gtest_filter=Schedules.Give*/${backend}
      ENVIRONMENT OMNIARRAY_GPU_TUNING=gpu,units=2,narrow_limit=1,max_groups=3)
  endif()
endforeach()

# A GPU's sort even on a CPU, in several launches for each step.
if(TARGET omniarray_opencl)
  omniarray_add_test(gpu.opencl.sort COMMAND oa-conformance --gtest_filter=Sorting.Both*ManyRows/*
    ENVIRONMENT OMNIARRAY_TEST_BACKENDS=opencl OMNIARRAY_GPU_TUNING=gpu,max_groups=3)
endif()

if(TARGET omniarray_cuda)
  find_package(CUDAToolkit QUIET)
  add_library(omniarray_nvrtc MODULE nvrtc_plugin.cpp)
  set_target_properties(omniarray_nvrtc PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test-gpu)
  target_compile_definitions(omniarray_nvrtc PRIVATE OA_TOOLKIT_MAJOR=${CUDAToolkit_VERSION_MAJOR})
  target_link_libraries(omniarray_nvrtc PRIVATE omniarray_cuda_compiler)
  add_dependencies(gpu-tests omniarray_nvrtc)
  omniarray_add_test(gpu.nvrtc COMMAND gpu-tests --gtest_filter=Nvrtc.*)
endif()
