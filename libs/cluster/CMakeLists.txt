add_library(omniarray_cluster SHARED
  src/assigner.cpp src/bounded_assigner.cpp src/checks.cpp src/closest.cpp src/dataset.cpp src/kernels.cpp
  src/kmeans.cpp src/precision.cpp src/ranks.cpp src/seeding.cpp src/statistics.cpp src/step.cpp
  src/tally.cpp)
add_library(omniarray::cluster ALIAS omniarray_cluster)
set_target_properties(omniarray_cluster PROPERTIES
  EXPORT_NAME cluster VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# Of libs/mpi it needs only communicator.hpp. It loads the library, if a launcher calls for that.
target_include_directories(omniarray_cluster PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libs/mpi/include>)
set_property(SOURCE src/ranks.cpp PROPERTY COMPILE_DEFINITIONS
  OA_MPI_LIBRARY="libomniarray_mpi.so.${PROJECT_VERSION_MAJOR}")
target_link_libraries(omniarray_cluster PUBLIC omniarray::omniarray PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
omniarray_embed(omniarray_cluster src/bounds.cl)
