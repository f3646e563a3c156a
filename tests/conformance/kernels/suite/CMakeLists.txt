# The kernels alone, for whoever else wants to compile them: "conformance/kernels/suite/sources.hpp".
file(GLOB texts CONFIGURE_DEPENDS *.cl *.h)
add_library(omniarray_kernel_suite STATIC sources.cpp)
target_link_libraries(omniarray_kernel_suite PUBLIC omniarray_test_support)
target_compile_options(omniarray_kernel_suite PRIVATE -O0)
omniarray_embed(omniarray_kernel_suite ${texts})

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
target_sources(omniarray_kernel_cases PRIVATE fixture.cpp ${tests})
target_link_libraries(omniarray_kernel_cases PUBLIC omniarray_kernel_suite)
