find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB function_sources CONFIGURE_DEPENDS src/functions/*.cpp)
add_executable(oa-bench
  src/array_rows.cpp src/main.cpp src/pairwise_rows.cpp src/reference.cpp ${function_sources})
target_link_libraries(oa-bench PRIVATE
  omniarray::cluster benchmark::benchmark fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
# Hundreds of small functions whose time is the library's, so optimising more only slows the build.
set_property(SOURCE ${function_sources} PROPERTY COMPILE_OPTIONS -O1)
add_dependencies(oa-bench omniarray_plugins)

# It times the kernels of the conformance suite. Its own code only prepares and checks them.
add_executable(oa-kernel-bench
  kernels/contest.cpp kernels/grid_entries.cpp kernels/grid_work.cpp kernels/main.cpp
  kernels/pattern_entries.cpp)
set(timed black_scholes histogram modular nbody product reduction saxpy sparse stencil transpose)
list(TRANSFORM timed REPLACE ".+" "${PROJECT_SOURCE_DIR}/tests/conformance/kernels/suite/\\0.cl")
omniarray_embed(oa-kernel-bench ${timed} kernels/twins.cu)
target_link_libraries(oa-kernel-bench PRIVATE omniarray::omniarray fmt::fmt)
target_compile_options(oa-kernel-bench PRIVATE -O0)
add_dependencies(oa-kernel-bench omniarray_plugins)
