file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB kernels CONFIGURE_DEPENDS */*.cl)
add_library(omniarray_kernel_cases OBJECT ${sources})
target_link_libraries(omniarray_kernel_cases PUBLIC omniarray_test_support)
target_compile_options(omniarray_kernel_cases PRIVATE -O0)
omniarray_embed(omniarray_kernel_cases ${kernels})
target_link_libraries(oa-conformance PRIVATE omniarray_kernel_cases)
add_subdirectory(suite)

# These cases alone, which is quicker to build.
add_executable(oa-kernel-tests EXCLUDE_FROM_ALL)
target_link_libraries(oa-kernel-tests PRIVATE omniarray_kernel_cases)
add_dependencies(oa-kernel-tests omniarray_plugins)
