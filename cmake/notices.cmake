# Runs at install time. Copies the licence notices of the third-party `files` that the tree holds,
# whole or compiled in, and the `extra_notices` that the packager gave.
cmake_policy(VERSION 3.22)

set(folder "${CMAKE_INSTALL_PREFIX}/share/doc/omniarray/third-party")
file(INSTALL ${extra_notices} DESTINATION "${folder}")

set(paths "")
foreach(file IN LISTS files)
  if(EXISTS "${file}")
    file(REAL_PATH "${file}" path)
    list(APPEND paths "${path}")
  endif()
endforeach()

# dpkg may know a file in /usr/lib as one in /lib.
list(TRANSFORM paths REPLACE "^/usr/lib/" "/lib/" OUTPUT_VARIABLE old_paths)
execute_process(COMMAND dpkg-query --search ${paths} ${old_paths} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REPLACE "\n" ";" owners "${owners}")

set(packages "")
foreach(path old_path IN ZIP_LISTS paths old_paths)
  set(notices "")
  foreach(owner IN LISTS owners)
    if(owner MATCHES "^([^:, ]+).*: (/.*)$")
      if((CMAKE_MATCH_2 STREQUAL path OR CMAKE_MATCH_2 STREQUAL old_path)
         AND EXISTS /usr/share/doc/${CMAKE_MATCH_1}/copyright)
        set(name ${CMAKE_MATCH_1})
        set(notices /usr/share/doc/${name}/copyright)
        list(APPEND packages ${name})
      endif()
    endif()
  endforeach()

  # What no package owns, such as a CUDA Toolkit, may have a notice at the top of its own tree.
  cmake_path(GET path PARENT_PATH top)
  while(NOT notices AND NOT top MATCHES "^(/|/usr|/usr/local|/opt)$")
    file(GLOB notices LIST_DIRECTORIES false "${top}/LICENSE*" "${top}/COPYING*" "${top}/EULA*")
    cmake_path(GET top FILENAME name)
    cmake_path(GET top PARENT_PATH top)
  endwhile()

  if(notices)
    file(INSTALL ${notices} DESTINATION "${folder}/${name}" FOLLOW_SYMLINK_CHAIN)
  elseif(NOT extra_notices)
    message(WARNING "No licence notice was found for ${path}. Before you distribute this, "
                    "configure with -DOMNIARRAY_NOTICES=FILE, or a list of files.")
  endif()
endforeach()

if(packages)
  # Debian's notices refer to these for the full texts, and the LGPL asks where the source is.
  file(INSTALL /usr/share/common-licenses DESTINATION "${folder}")
  list(REMOVE_DUPLICATES packages)
  execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_FILE "$ENV{DESTDIR}${folder}/sources.txt"
    COMMAND dpkg-query --show
            "--showformat=\${Package}: apt-get source \${source:Package}=\${source:Version}\n"
            ${packages})
endif()
