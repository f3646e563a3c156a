add_executable(example-nearest-centre nearest_centre.cpp)
target_link_libraries(example-nearest-centre PRIVATE omniarray::omniarray)
add_dependencies(example-nearest-centre omniarray_plugins)

add_test(NAME example.nearest_centre COMMAND example-nearest-centre)
set_tests_properties(example.nearest_centre PROPERTIES
  ENVIRONMENT OMNIARRAY_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
  PASS_REGULAR_EXPRESSION "launches: 1; peak memory: 8\\..*nearest to centre 5\n")

if(OMNIARRAY_APPS)
  add_executable(example-native-kmeans native_kmeans.cpp)
  target_link_libraries(example-native-kmeans PRIVATE omniarray_comparison)
  target_compile_options(example-native-kmeans PRIVATE -O3)
  omniarray_embed(example-native-kmeans update_centres.c)
  add_dependencies(example-native-kmeans omniarray_plugins)
endif()

include(languages.cmake)
