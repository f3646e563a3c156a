find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(omniarray_table STATIC
  table/cell.cpp table/collector.cpp table/dialect.cpp table/layout.cpp table/records.cpp
  table/selection.cpp table/table.cpp)
target_include_directories(omniarray_table
  PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${FAST_FLOAT_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
target_link_libraries(omniarray_table PRIVATE fmt::fmt ${CSV_LIBRARY})

add_executable(oa-info info/main.cpp)
add_executable(oa-kmeans kmeans/main.cpp kmeans/report.cpp)
target_link_libraries(oa-kmeans PRIVATE omniarray::cluster omniarray_table)

foreach(program IN ITEMS oa-info oa-kmeans)
  target_link_libraries(${program} PRIVATE omniarray::omniarray CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
  # These only parse arguments and print, and optimising CLI11 doubles the time that they take to build.
  target_compile_options(${program} PRIVATE -O0)
  add_dependencies(${program} omniarray_plugins)
endforeach()

# The programs that time kernels beside a plain loop share their command line and their table.
add_library(omniarray_comparison STATIC common/comparison.cpp common/stopwatch.cpp)
target_include_directories(omniarray_comparison PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(omniarray_comparison PUBLIC omniarray::omniarray fmt::fmt PRIVATE CLI11::CLI11)
target_compile_options(omniarray_comparison PRIVATE -O0)

foreach(name IN ITEMS matmul logistic pairdist)
  add_executable(oa-${name} ${name}/main.cpp)
  target_link_libraries(oa-${name} PRIVATE omniarray_comparison)
  target_compile_options(oa-${name} PRIVATE -O3)  # so that the plain loops are vectorised
  omniarray_embed(oa-${name} ${name}/${name}.cl)
  add_dependencies(oa-${name} omniarray_plugins)
endforeach()
