function(_omniarray_add_module name)
  add_library(omniarray_${name} MODULE ${ARGN})
  set_target_properties(omniarray_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${OMNIARRAY_PLUGIN_DIR})
  target_link_libraries(omniarray_${name} PRIVATE omniarray_sdk)
  target_link_options(omniarray_${name} PRIVATE -Wl,--no-undefined -Wl,--exclude-libs,ALL)
endfunction()

# omniarray_add_companion(NAME SOURCE...) builds NAME.so, which a plugin loads on first use, as the
# target omniarray_NAME.
function(omniarray_add_companion name)
  _omniarray_add_module(${name} ${ARGN})
  set_target_properties(omniarray_${name} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE CXX)
  set_property(GLOBAL APPEND PROPERTY OMNIARRAY_COMPANIONS ${name})
endfunction()

# omniarray_add_plugin(NAME SOURCE...) builds the backend NAME as the target omniarray_NAME.
function(omniarray_add_plugin name)
  _omniarray_add_module(${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY OMNIARRAY_BACKENDS ${name})
  add_dependencies(omniarray_plugins omniarray_${name})
endfunction()

# Depend on this to have every backend built.
add_custom_target(omniarray_plugins)

add_subdirectory(sdk)
add_subdirectory(serial)
foreach(backend IN ITEMS openmp tbb opencl cuda)
  string(TOUPPER ${backend} option)
  if(OMNIARRAY_${option})
    add_subdirectory(${backend})
  endif()
endforeach()
