# Defines omniarray::omniarray and omniarray::cluster. Neither needs any other package.
include(${CMAKE_CURRENT_LIST_DIR}/omniarray-targets.cmake)

# The component `sdk`, for writing a backend, does need others. `mpi` defines omniarray::mpi.
foreach(_omniarray_component IN LISTS omniarray_FIND_COMPONENTS)
  if(_omniarray_component STREQUAL "sdk")
    include(${CMAKE_CURRENT_LIST_DIR}/omniarray-sdk.cmake)
  elseif(_omniarray_component STREQUAL "mpi")
    include(${CMAKE_CURRENT_LIST_DIR}/omniarray-mpi.cmake OPTIONAL RESULT_VARIABLE omniarray_mpi_FOUND)
    set(_omniarray_cause "this omniarray was built without MPI")
  else()
    set(_omniarray_cause "there is no such component, only 'mpi' and 'sdk'")
  endif()
  if(omniarray_FIND_REQUIRED_${_omniarray_component} AND NOT omniarray_${_omniarray_component}_FOUND)
    set(omniarray_FOUND FALSE)
    set(omniarray_NOT_FOUND_MESSAGE "Component '${_omniarray_component}': ${_omniarray_cause}")
  endif()
endforeach()
