add_library(omniarray_cluster SHARED src/checks.cpp src/kmeans.cpp src/seeding.cpp src/step.cpp)
add_library(omniarray::cluster ALIAS omniarray_cluster)
set_target_properties(omniarray_cluster PROPERTIES
  EXPORT_NAME cluster VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(omniarray_cluster PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(omniarray_cluster PUBLIC omniarray::omniarray PRIVATE fmt::fmt)
