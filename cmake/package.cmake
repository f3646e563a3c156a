# A .deb that uses the system's libraries, and a .tar.gz that brings its own.
#
#   cpack --config build/release/CPackConfig.cmake -B build/packages [-G DEB|TGZ]

set(CPACK_GENERATOR TGZ)
find_program(CPACK_OMNIARRAY_SHLIBDEPS dpkg-shlibdeps)
if(CPACK_OMNIARRAY_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_VENDOR "The omniarray project")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION
  "The library, its headers, its backends and its programs. One binary runs on\nany of the backends, which are plugins chosen at run time.")
set(CPACK_PACKAGE_FILE_NAME omniarray-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, gfortran")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_OMNIARRAY_CMAKE ${CMAKE_COMMAND})
set(CPACK_OMNIARRAY_BUILD_DIR ${PROJECT_BINARY_DIR})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package-contents.cmake)
include(CPack)
