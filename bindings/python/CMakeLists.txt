# The Python package. It is built if the interpreter has nanobind, and lands in python/omniarray of
# the build tree, or in a wheel.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 3 QUIET CONFIG)
endif()
if(NOT nanobind_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "A wheel needs Python's headers (python3-dev) and nanobind")
  endif()
  message(STATUS "Skipping the Python package: Python's headers or nanobind were not found")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(omniarray_python NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(omniarray_python PRIVATE omniarray::cluster)
target_compile_options(nanobind-static PRIVATE -w)
set(package ${PROJECT_BINARY_DIR}/python/omniarray)
set_target_properties(omniarray_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN/lib")
add_dependencies(omniarray_python omniarray_plugins)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/omniarray omniarray/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/omniarray/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  # A wheel has no symbolic links, and would hold a copy for each name of a library.
  foreach(property IN ITEMS VERSION SOVERSION)
    set_property(TARGET omniarray omniarray_cluster PROPERTY ${property})
  endforeach()
  install(TARGETS omniarray_python LIBRARY DESTINATION .)
endif()
