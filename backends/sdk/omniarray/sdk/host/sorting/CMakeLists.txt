find_package(hwy 1.0 CONFIG QUIET)
if(NOT TARGET hwy::hwy_contrib)
  message(STATUS "Highway was not found: CPUs will use the portable sort, which is much slower")
  return()
endif()

omniarray_add_companion(sort_highway rows.cpp)
target_compile_options(omniarray_sort_highway PRIVATE -O3)
target_link_libraries(omniarray_sort_highway PRIVATE hwy::hwy_contrib)
# Only the older kind of run path also serves what a bundled library needs, here libhwy.
target_link_options(omniarray_sort_highway PRIVATE -Wl,--disable-new-dtags)
add_dependencies(omniarray_plugins omniarray_sort_highway)
