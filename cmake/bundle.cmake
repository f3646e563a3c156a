# Runs at install time. Copies the shared libraries that `binaries` need into `bundle_dir`.
cmake_policy(VERSION 3.22)

# These must match the target machine's kernel, driver, launcher or other libraries, so it provides them.
set(provided
  "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|stdc\\+\\+|gcc_s)\\.so" "^lib(cuda|nvidia|nvrtc|cublas|mpi)")

# One at a time, since two binaries may find one library in different folders.
set(libraries "")
foreach(binary IN LISTS binaries)
  if(EXISTS "${binary}")
    file(GET_RUNTIME_DEPENDENCIES MODULES "${binary}" RESOLVED_DEPENDENCIES_VAR needed
         PRE_EXCLUDE_REGEXES ${provided} "^libomniarray")
    list(APPEND libraries ${needed})
  endif()
endforeach()
list(REMOVE_DUPLICATES libraries)

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME soname)
  file(REAL_PATH "${library}" file)
  file(INSTALL "${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${bundle_dir}" RENAME "${soname}")
endforeach()

list(APPEND files ${libraries})
include("${CMAKE_CURRENT_LIST_DIR}/notices.cmake")
