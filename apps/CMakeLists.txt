find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(omniarray_table STATIC
  table/blocks.cpp table/cell.cpp table/dialect.cpp table/layout.cpp table/numbers.cpp
  table/numeric_names.cpp table/parser.cpp table/plan.cpp table/records.cpp table/selection.cpp table/source.cpp
  table/table.cpp table/totals.cpp)
# So that the loops over a block's quotes and values are vectorised.
set_source_files_properties(table/blocks.cpp table/numbers.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_include_directories(omniarray_table
  PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CSV_INCLUDE_DIR} PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(omniarray_table PRIVATE fmt::fmt ${CSV_LIBRARY} Threads::Threads ZLIB::ZLIB)

add_executable(oa-info info/main.cpp)
add_executable(oa-kmeans
  kmeans/arguments.cpp kmeans/centres.cpp kmeans/input.cpp kmeans/main.cpp kmeans/npy.cpp kmeans/outcome.cpp
  kmeans/outputs.cpp kmeans/plot.cpp kmeans/projection.cpp kmeans/report.cpp kmeans/signals.cpp kmeans/svg.cpp
  kmeans/terminal.cpp)
target_link_libraries(oa-kmeans PRIVATE omniarray::cluster omniarray_table)

foreach(program IN ITEMS oa-info oa-kmeans)
  target_link_libraries(${program} PRIVATE omniarray::omniarray CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
  add_dependencies(${program} omniarray_plugins)
endforeach()
# These only parse arguments and print, and optimising CLI11 doubles the time that they take to build.
set_source_files_properties(info/main.cpp kmeans/arguments.cpp kmeans/report.cpp PROPERTIES COMPILE_OPTIONS -O0)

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
