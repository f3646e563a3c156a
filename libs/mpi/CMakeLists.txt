if(OMNIARRAY_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT OMNIARRAY_MPI OR NOT MPI_C_FOUND)
  message(STATUS "omniarray::mpi is left out. It needs MPI (libopenmpi-dev) and OMNIARRAY_MPI=ON")
  return()
endif()

add_library(omniarray_mpi SHARED src/arrays.cpp src/host.cpp src/world.cpp)
add_library(omniarray::mpi ALIAS omniarray_mpi)
set_target_properties(omniarray_mpi PROPERTIES
  EXPORT_NAME mpi VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(omniarray_mpi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(omniarray_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(omniarray_mpi PUBLIC omniarray::omniarray PRIVATE MPI::MPI_C fmt::fmt)
add_dependencies(omniarray_cluster omniarray_mpi)  # which loads it under a launcher
