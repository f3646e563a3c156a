find_package(benchmark REQUIRED)

add_executable(oa-bench src/array_rows.cpp src/main.cpp src/pairwise_rows.cpp src/reference.cpp)
target_link_libraries(oa-bench PRIVATE omniarray::cluster benchmark::benchmark fmt::fmt Threads::Threads)
add_dependencies(oa-bench omniarray_plugins)
