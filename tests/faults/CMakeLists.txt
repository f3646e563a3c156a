# The conformance kit's own test: plugins that it must fail, and ones that it must pass.
add_library(omniarray_spoiler OBJECT faulty_plugin.cpp watch.cpp ${PROJECT_SOURCE_DIR}/examples/plugin/sidecar.cpp)
target_link_libraries(omniarray_spoiler PUBLIC omniarray_sdk_host)
target_compile_options(omniarray_spoiler PRIVATE -O0)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/examples/plugin/sidecar.cpp
  PROPERTY COMPILE_DEFINITIONS oa_plugin_entry=sound_plugin_entry)

omniarray_add_test_program(oa-kit-tests kit_test.cpp sort_test.cpp)
add_dependencies(oa-kit-tests oa-conformance)
target_sources(oa-kit-tests PRIVATE shrinking_test.cpp)
target_link_libraries(oa-kit-tests PRIVATE omniarray_random_programs)
set_property(SOURCE shrinking_test.cpp PROPERTY COMPILE_DEFINITIONS
  OA_SOURCE_DIR="${PROJECT_SOURCE_DIR}" OA_COMPILER="${CMAKE_CXX_COMPILER}")
omniarray_add_test(kit.random_programs COMMAND oa-kit-tests --gtest_filter=RandomPrograms.*)
omniarray_add_test(kit COMMAND oa-kit-tests --gtest_filter=Kit.*:Faults.*)

if(OMNIARRAY_APPS)
  target_sources(oa-kit-tests PRIVATE example_test.cpp)
  add_dependencies(oa-kit-tests oa-kmeans oa-matmul)
  set_property(SOURCE example_test.cpp PROPERTY COMPILE_DEFINITIONS
    OA_EXAMPLE_DIR="${PROJECT_SOURCE_DIR}/examples/plugin"
    OA_CMAKE="${CMAKE_COMMAND}" OA_GENERATOR="${CMAKE_GENERATOR}" OA_COMPILER="${CMAKE_CXX_COMPILER}")
  omniarray_add_test(example.plugin COMMAND oa-kit-tests --gtest_filter=InstalledSdk.*)
endif()

foreach(name IN ITEMS ignores_offset ignores_copy_offset drops_map_tail drops_reduce_tail loses_nan
                      skips_zeros early_upload early_download has_nothing
                      modest_loses_nan no_float64 modest sound)
  add_library(omniarray_${name} MODULE name.c)
  # A folder each, since the kit moves arrays to every device that it can find.
  set_target_properties(omniarray_${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test-faults/${name})
  target_compile_definitions(omniarray_${name} PRIVATE PLUGIN_NAME="${name}")
  target_link_libraries(omniarray_${name} PRIVATE omniarray_spoiler)
  target_link_options(omniarray_${name} PRIVATE -Wl,--no-undefined -Wl,--exclude-libs,ALL)
  add_dependencies(oa-kit-tests omniarray_${name})
endforeach()

# The whole kit on a device without float64, and on one with the least that is allowed.
foreach(name IN ITEMS no_float64 modest)
  omniarray_add_test(kit.${name}
    COMMAND oa-conformance --plugin $<TARGET_FILE:omniarray_${name}> --gtest_filter=-Large*
    ENVIRONMENT OMNIARRAY_TEST_PROGRAMS=100)
endforeach()
omniarray_add_test(kit.sound.large LARGE
  COMMAND oa-conformance --plugin $<TARGET_FILE:omniarray_sound> --gtest_filter=-Large*)
