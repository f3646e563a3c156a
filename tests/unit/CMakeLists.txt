find_package(nlohmann_json REQUIRED)

omniarray_add_test_program(oa-test-scenarios scenarios.cpp)
omniarray_add_test_program(oa-test-kernel-scenarios kernel_scenarios.cpp)

omniarray_add_test_program(oa-unit-tests
  abi_test.cpp compiler_test.cpp inspection_test.cpp kernel_process_test.cpp loader_test.cpp
  process_test.cpp product_test.cpp save_test.cpp)
target_link_libraries(oa-unit-tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(oa-unit-tests oa-test-scenarios oa-test-kernel-scenarios)
omniarray_add_test(unit COMMAND oa-unit-tests)

# One sound and several faulty builds of tiny_plugin.c, away from the real backends.
function(add_tiny_plugin name)
  add_library(omniarray_${name} MODULE tiny_plugin.c)
  set_target_properties(omniarray_${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test-plugins)
  target_link_libraries(omniarray_${name} PRIVATE omniarray_abi)
  target_compile_definitions(omniarray_${name} PRIVATE TINY_NAME="${name}" ${ARGN})
  add_dependencies(oa-unit-tests omniarray_${name})
endfunction()
add_tiny_plugin(tiny)
add_tiny_plugin(future TINY_ABI_MAJOR=99)
add_tiny_plugin(partial TINY_LACKS_LAUNCH)
add_tiny_plugin(stranger oa_plugin_entry=some_other_function)
add_tiny_plugin(driverless TINY_LACKS_DRIVER)
add_tiny_plugin(varied TINY_VARIES)

# And one by a compiler that built nothing else here, as strict C11.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  find_program(OMNIARRAY_OTHER_CC gcc)
else()
  find_program(OMNIARRAY_OTHER_CC NAMES clang clang-19 clang-18 clang-17 clang-16 clang-15 clang-14)
endif()
if(OMNIARRAY_OTHER_CC)
  set(foreign ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test-plugins/omniarray_foreign.so)
  add_custom_command(OUTPUT ${foreign} VERBATIM
    COMMAND ${OMNIARRAY_OTHER_CC} -std=c11 -pedantic-errors -O2 -shared -fPIC -fvisibility=hidden
            -I${PROJECT_SOURCE_DIR}/core/abi "-DTINY_NAME=\"foreign\""
            ${CMAKE_CURRENT_SOURCE_DIR}/tiny_plugin.c -o ${foreign}
    DEPENDS tiny_plugin.c omniarray_tiny)  # which follows the headers
  add_custom_target(omniarray_foreign DEPENDS ${foreign})
  add_dependencies(oa-unit-tests omniarray_foreign)
endif()

# A program of its own, since it must be the first in its process to use oneTBB.
if(TARGET omniarray_tbb)
  find_package(TBB REQUIRED)
  omniarray_add_test_program(oa-tbb-arena-test tbb_arena_test.cpp)
  target_link_libraries(oa-tbb-arena-test PRIVATE TBB::tbb)
  omniarray_add_test(unit.tbb_arena COMMAND oa-tbb-arena-test)
endif()
