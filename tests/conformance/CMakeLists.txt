file(GLOB sources CONFIGURE_DEPENDS programs/*.cpp)
add_library(omniarray_random_programs STATIC ${sources})
target_link_libraries(omniarray_random_programs PUBLIC omniarray_test_support)
target_compile_options(omniarray_random_programs PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS *.cpp kit/*.cpp)
# Suites run in the order of their files, and the most basic should fail first.
omniarray_add_test_program(oa-conformance kit/required_test.cpp kit/optional_test.cpp ${sources})
target_link_libraries(oa-conformance PRIVATE omniarray_random_programs ${CMAKE_DL_LIBS})
add_subdirectory(kernels)

get_property(backends GLOBAL PROPERTY OMNIARRAY_BACKENDS)
foreach(backend IN LISTS backends)
  # A backend that was built must run. Only a GPU may be missing, and its tests are then skipped.
  set(required "")
  if(NOT backend STREQUAL cuda)
    set(required OMNIARRAY_TEST_BACKENDS=${backend})
  endif()
  omniarray_add_test(conformance.${backend}
    COMMAND oa-conformance --gtest_filter=*/${backend}*:-Large* ENVIRONMENT ${required})
  omniarray_add_test(conformance.${backend}.large LARGE
    COMMAND oa-conformance --gtest_filter=Large*/${backend}* ENVIRONMENT ${required})
endforeach()

# The longest run should start first.
if("opencl" IN_LIST backends)
  set_tests_properties(conformance.opencl PROPERTIES COST 1000)
endif()

if("openmp" IN_LIST backends)
  omniarray_add_test(conformance.openmp.compiled
    COMMAND oa-conformance --gtest_filter=-Large*
    ENVIRONMENT OMNIARRAY_TEST_BACKENDS=openmp OMNIARRAY_JIT=always)
  # Without compiling, the threaded schedules can afford as many random programs as `serial`.
  omniarray_add_test(conformance.openmp.interpreted
    COMMAND oa-conformance --gtest_filter=RandomPrograms.*
    ENVIRONMENT OMNIARRAY_TEST_BACKENDS=openmp OMNIARRAY_JIT=never OMP_NUM_THREADS=3
                OMNIARRAY_TEST_PROGRAMS=100 OMNIARRAY_TEST_SEED=1000000)
endif()
