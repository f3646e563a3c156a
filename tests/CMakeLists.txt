find_package(GTest REQUIRED)

# Test programs find the library relative to themselves, so a copied build tree works.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(OMNIARRAY_TEST_CACHE ${PROJECT_BINARY_DIR}/test-cache)

# Fixtures, the oracle and main(). Include its headers as "support/NAME.hpp".
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(omniarray_test_support STATIC ${support_sources})
target_include_directories(omniarray_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(omniarray_test_support PUBLIC omniarray::omniarray GTest::gtest fmt::fmt Threads::Threads)
target_compile_options(omniarray_test_support PRIVATE -O1)

# omniarray_add_test_program(NAME SOURCE...) builds a GoogleTest program. Its time goes to the
# library and the oracle, so optimising it would only slow the build.
function(omniarray_add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE omniarray_test_support)
  target_compile_options(${name} PRIVATE -O0)
  add_dependencies(${name} omniarray_plugins)
endfunction()

# omniarray_add_test(NAME COMMAND ARGUMENT... [ENVIRONMENT NAME=VALUE...] [LARGE]) registers a run
# whose caches are in the build tree. A LARGE one runs only with `ctest -C large -L large`.
function(omniarray_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LARGE" "" "COMMAND;ENVIRONMENT")
  if(arg_LARGE)
    add_test(NAME ${name} COMMAND ${arg_COMMAND} CONFIGURATIONS large)
    set_tests_properties(${name} PROPERTIES LABELS large TIMEOUT 3600)
    list(APPEND arg_ENVIRONMENT OMNIARRAY_TEST_LARGE=1)
  else()
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
  endif()
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    OMNIARRAY_CACHE_DIR=${OMNIARRAY_TEST_CACHE}/omniarray
    POCL_CACHE_DIR=${OMNIARRAY_TEST_CACHE}/pocl
    CUDA_CACHE_PATH=${OMNIARRAY_TEST_CACHE}/cuda
    ${arg_ENVIRONMENT})
  # A run in which nothing passed and nothing failed shows as skipped, not as passed.
  set_property(TEST ${name} PROPERTY SKIP_REGULAR_EXPRESSION
    "PASSED  \\] 0 tests\\.\n(\\[  SKIPPED \\][^\n]*\n)*$")
endfunction()

foreach(folder IN ITEMS conformance unit source gpu apps faults bindings)
  add_subdirectory(${folder})
endforeach()

find_package(Python3 3.10 COMPONENTS Interpreter)
if(TARGET oa-bench AND Python3_FOUND)
  omniarray_add_test(bench.rows
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/check_rows.py $<TARGET_FILE:oa-bench>)
endif()
