find_package(hwy 1.0 CONFIG QUIET)
if(NOT TARGET hwy::hwy_contrib)
  message(STATUS "Highway was not found: CPUs will use the portable sort, which is much slower")
  return()
endif()

omniarray_add_companion(sort_highway rows.cpp)
target_compile_options(omniarray_sort_highway PRIVATE -O3)
# A run path serves only direct needs, so a bundled libhwy must be one.
target_link_libraries(omniarray_sort_highway PRIVATE hwy::hwy_contrib
  -Wl,--push-state,--no-as-needed hwy::hwy -Wl,--pop-state)
add_dependencies(omniarray_plugins omniarray_sort_highway)
