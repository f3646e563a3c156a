# What `find_package(omniarray COMPONENTS sdk)` adds:
#
#   omniarray::abi       plugin.h and the headers beside it, for a plugin in C
#   omniarray::sdk       the ABI as C++ classes
#   omniarray::sdk_host  the interpreter and the code generator for CPUs
#   omniarray::sdk_gpu   the schedules and kernels for GPUs, if cuda or opencl was built
#   omniarray_add_plugin(NAME SOURCE...), which builds the backend NAME as the target omniarray_NAME
#
# The libraries are static, so what they link is looked for again, on this machine.
find_package(Threads QUIET)
find_package(fmt QUIET)
find_library(OMNIARRAY_SLEEF_LIBRARY sleef)
find_library(OMNIARRAY_BOOST_CONTEXT_LIBRARY NAMES libboost_context.a boost_context)

set(omniarray_sdk_FOUND FALSE)
foreach(_omniarray_need IN ITEMS
        Threads_FOUND fmt_FOUND OMNIARRAY_SLEEF_LIBRARY OMNIARRAY_BOOST_CONTEXT_LIBRARY)
  if(NOT ${_omniarray_need})
    string(CONCAT _omniarray_cause "${_omniarray_need} is not set. The SDK needs threads, fmt, SLEEF "
           "and Boost.Context. On Debian, install libfmt-dev libsleef-dev libboost-context-dev")
    return()
  endif()
endforeach()
set(omniarray_sdk_FOUND TRUE)

if(TARGET omniarray::abi)
  return()
endif()

get_filename_component(_omniarray_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(omniarray::abi INTERFACE IMPORTED)
target_include_directories(omniarray::abi INTERFACE "${_omniarray_prefix}/include")

function(_omniarray_import name)
  set(file "${_omniarray_prefix}/lib/omniarray/sdk/libomniarray_${name}.a")
  if(EXISTS "${file}")
    add_library(omniarray::${name} STATIC IMPORTED)
    set_target_properties(omniarray::${name} PROPERTIES IMPORTED_LOCATION "${file}")
    target_compile_features(omniarray::${name} INTERFACE cxx_std_20)
    target_link_libraries(omniarray::${name} INTERFACE ${ARGN})
  endif()
endfunction()
_omniarray_import(sdk omniarray::abi fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
_omniarray_import(sdk_host omniarray::sdk "${OMNIARRAY_SLEEF_LIBRARY}" "${OMNIARRAY_BOOST_CONTEXT_LIBRARY}")
_omniarray_import(sdk_gpu omniarray::sdk)

# Each plugin has its own copy of the SDK, so it must export nothing but its entry point.
function(omniarray_add_plugin name)
  add_library(omniarray_${name} MODULE ${ARGN})
  set_target_properties(omniarray_${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(omniarray_${name} PRIVATE omniarray::sdk)
  target_link_options(omniarray_${name} PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
endfunction()
