# Runs in CPack, between installing into a staging folder and packing it.
cmake_policy(VERSION 3.22)
if(NOT CPACK_INSTALL_CMAKE_PROJECTS)
  return()  # a package of the sources
endif()

set(root "${CPACK_TEMPORARY_INSTALL_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
# The benchmarks would make every user install Google Benchmark.
file(REMOVE "${root}/bin/oa-bench" "${root}/bin/oa-kernel-bench")

unset(ENV{DESTDIR})  # which CPack sets for a .deb, and `root` already has
function(add_component name)
  execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET
    COMMAND "${CPACK_OMNIARRAY_CMAKE}" --install "${CPACK_OMNIARRAY_BUILD_DIR}" --prefix "${root}"
            --component ${name})
endfunction()

if(NOT CPACK_GENERATOR STREQUAL DEB)
  add_component(bundle)
  return()
endif()
add_component(notices)

# CPack's own use of dpkg-shlibdeps would require the libraries of every backend. Only `serial`
# must work: another one that lacks a library is reported as unusable.
file(GLOB required "${root}/bin/*" "${root}/lib/*.so" "${root}/lib/omniarray/omniarray_serial.so")
file(GLOB optional "${root}/lib/omniarray/*.so")
file(GLOB mpi "${root}/lib/libomniarray_mpi.so")
if(mpi)
  list(REMOVE_ITEM required ${mpi})
  list(APPEND optional ${mpi})
endif()
list(TRANSFORM required PREPEND -e)
list(TRANSFORM optional PREPEND -e)

# dpkg-shlibdeps expects a source package. The overrides say that our libraries need no other
# package, and that any OpenCL loader will do, even where it finds the CUDA Toolkit's.
set(source "${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps")
file(WRITE "${source}/debian/control" "")
file(WRITE "${source}/debian/shlibs.local"
  "libomniarray ${CPACK_PACKAGE_VERSION_MAJOR}\n"
  "libomniarray_cluster ${CPACK_PACKAGE_VERSION_MAJOR}\n"
  "libOpenCL 1 ocl-icd-libopencl1 | libopencl1\n")
execute_process(
  COMMAND "${CPACK_OMNIARRAY_SHLIBDEPS}" -O "-l${root}/lib" -dDepends ${required} -dRecommends ${optional}
  WORKING_DIRECTORY "${source}" RESULT_VARIABLE status OUTPUT_VARIABLE fields ERROR_VARIABLE errors)
if(NOT status EQUAL 0 OR NOT fields MATCHES "shlibs:Depends=([^\n]+)")
  message(FATAL_ERROR "Cannot tell which packages the .deb needs:\n${errors}")
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}")

# Nothing links these: they are run or loaded on first use.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | c++-compiler, libopenblas0")
if(EXISTS "${root}/lib/omniarray/omniarray_opencl.so")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libclblast1")
endif()
if(fields MATCHES "shlibs:Recommends=([^\n]+)")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${CMAKE_MATCH_1}")
endif()

file(WRITE "${source}/triggers" "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${source}/triggers")
