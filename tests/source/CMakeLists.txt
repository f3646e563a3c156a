find_package(Boost REQUIRED CONFIG)

omniarray_add_test_program(oa-source-tests
  module_test.cpp preprocessor_test.cpp tokens_test.cpp translate_test.cpp)
# The library hides the front end, so this program is linked from the library's objects.
target_sources(oa-source-tests PRIVATE $<TARGET_OBJECTS:omniarray>)
target_link_libraries(oa-source-tests PRIVATE $<TARGET_PROPERTY:omniarray,LINK_LIBRARIES>)
target_include_directories(oa-source-tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_compile_definitions(oa-source-tests PRIVATE OA_C_COMPILER="${CMAKE_C_COMPILER}")
omniarray_embed(oa-source-tests macros.cl)
omniarray_add_test(source COMMAND oa-source-tests)
