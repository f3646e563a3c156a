# A user's project, which the packaging test builds against an installed tree.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(omniarray 0.1 REQUIRED OPTIONAL_COMPONENTS mpi)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE omniarray::omniarray omniarray::cluster)

if(omniarray_mpi_FOUND)
  add_executable(ranks ranks.cpp)
  target_link_libraries(ranks PRIVATE omniarray::mpi)
endif()
