# An installed tree that can be moved: its parts find each other through relative run paths.
#
#   cmake --install build/release --prefix DIR
#   cmake --install build/release --prefix DIR --component bundle
#
# The second command adds the third-party libraries, for a machine that does not have them, and
# their licence notices. The component `notices` has only those of the libraries that are compiled in.
include(CMakePackageConfigHelpers)

set(plugin_dir lib/omniarray)
set(bundle_dir ${plugin_dir}/bundled)
set(package_dir lib/cmake/omniarray)

set(libraries omniarray omniarray_cluster)
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/../${bundle_dir}")
install(TARGETS ${libraries} EXPORT omniarray LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY core/include/ core/abi/ libs/cluster/include/ DESTINATION include)
install(FILES libs/mpi/include/omniarray/communicator.hpp DESTINATION include/omniarray)

if(TARGET omniarray_mpi)
  list(APPEND libraries omniarray_mpi)
  set_target_properties(omniarray_mpi PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/../${bundle_dir}")
  install(TARGETS omniarray_mpi EXPORT omniarray_mpi LIBRARY DESTINATION lib INCLUDES DESTINATION include)
  install(FILES libs/mpi/include/omniarray/mpi.hpp DESTINATION include/omniarray)
  install(EXPORT omniarray_mpi NAMESPACE omniarray:: FILE omniarray-mpi.cmake DESTINATION ${package_dir})
endif()

install(EXPORT omniarray NAMESPACE omniarray:: FILE omniarray-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(omniarray-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/omniarray-config.cmake ${PROJECT_BINARY_DIR}/omniarray-config-version.cmake
        DESTINATION ${package_dir})

foreach(module IN ITEMS omniarray omniarray-cluster)
  configure_file(cmake/${module}.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION lib/pkgconfig)
endforeach()

# Plugins and programs are OPTIONAL, so that a build of only some of them can be installed.
get_property(plugins GLOBAL PROPERTY OMNIARRAY_BACKENDS)
get_property(companions GLOBAL PROPERTY OMNIARRAY_COMPANIONS)
list(APPEND plugins ${companions})
list(TRANSFORM plugins PREPEND omniarray_)
foreach(plugin IN LISTS plugins)
  set_property(TARGET ${plugin} APPEND PROPERTY INSTALL_RPATH "$ORIGIN" "$ORIGIN/../../${bundle_dir}")
  install(TARGETS ${plugin} LIBRARY DESTINATION ${plugin_dir} OPTIONAL)
endforeach()

set(programs "")
foreach(program IN ITEMS oa-info oa-kmeans oa-matmul oa-logistic oa-pairdist
                        oa-bench oa-kernel-bench oa-conformance)
  if(TARGET ${program})
    list(APPEND programs ${program})
    set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib" "$ORIGIN/../${bundle_dir}")
    install(TARGETS ${program} RUNTIME DESTINATION bin OPTIONAL)
  endif()
endforeach()

set(binaries ${libraries} ${plugins} ${programs})
# The build tree has the same layout, so it can use the same run paths. Otherwise CMake pads them
# with empty entries, which make the loader search the working folder.
set_target_properties(${binaries} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

# Something of each library whose code is compiled or linked in.
set(inlined ${Boost_DIR} ${fmt_DIR} ${hwy_DIR} ${DLPACK_INCLUDE_DIR}/dlpack/dlpack.h)
if(TARGET oa-kmeans)
  list(APPEND inlined ${CLI11_DIR} ${nlohmann_json_DIR} ${FAST_FLOAT_INCLUDE_DIR}/fast_float/fast_float.h)
endif()
if(TARGET oa-conformance)
  list(APPEND inlined ${GTest_DIR})
endif()
if(TARGET omniarray_sort_cub)
  list(APPEND inlined ${CUDA_cudart_static_LIBRARY})
endif()
set(OMNIARRAY_NOTICES "" CACHE STRING "Licence notices to ship, for libraries that dpkg does not know")
foreach(component IN ITEMS notices bundle)
  install(CODE "
    set(files \"${inlined}\")
    set(extra_notices \"${OMNIARRAY_NOTICES}\")"
    COMPONENT ${component} EXCLUDE_FROM_ALL)
endforeach()
install(SCRIPT cmake/notices.cmake COMPONENT notices EXCLUDE_FROM_ALL)

list(TRANSFORM binaries REPLACE "(.+)" "$<TARGET_FILE:\\1>")
install(CODE "
  set(binaries \"${binaries}\")
  set(bundle_dir ${bundle_dir})
  include(\"${CMAKE_CURRENT_LIST_DIR}/bundle.cmake\")"
  COMPONENT bundle EXCLUDE_FROM_ALL)
