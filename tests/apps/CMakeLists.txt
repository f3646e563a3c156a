get_property(backends GLOBAL PROPERTY OMNIARRAY_BACKENDS)

omniarray_add_test_program(oa-apps-tests cluster_test.cpp)
target_link_libraries(oa-apps-tests PRIVATE omniarray::cluster GTest::gmock)
# No seed can be relied on to give an extreme draw, so one test calls the sampler itself.
target_include_directories(oa-apps-tests PRIVATE ${PROJECT_SOURCE_DIR}/libs/cluster/src)

foreach(backend IN LISTS backends)
  omniarray_add_test(kmeans.${backend} COMMAND oa-apps-tests --gtest_filter=KMeans*/${backend}*:Bounds.*/${backend}*)
  omniarray_add_test(kmeans.${backend}.large LARGE
    COMMAND oa-apps-tests --gtest_filter=LargeKMeans.*/${backend}*)
endforeach()

# The example plugin, which compiles no source, as it is and without float64.
foreach(plugin IN ITEMS sound no_float64)
  omniarray_add_test(kmeans.${plugin} COMMAND oa-apps-tests --gtest_filter=KMeans*
    ENVIRONMENT OMNIARRAY_TEST_BACKENDS=${plugin} OMNIARRAY_PLUGIN_PATH=$<TARGET_FILE_DIR:omniarray_${plugin}>)
  add_dependencies(oa-apps-tests omniarray_${plugin})
endforeach()

if(TARGET omniarray_mpi AND MPIEXEC_EXECUTABLE)
  omniarray_add_test_program(oa-mpi-tests mpi_test.cpp)
  target_link_libraries(oa-mpi-tests PRIVATE omniarray::cluster omniarray::mpi GTest::gmock)
  # Open MPI's settings: shared memory only, on any number of cores, and as root in a container.
  foreach(ranks IN ITEMS 1 2 4)
    omniarray_add_test(mpi.${ranks}
      COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:oa-mpi-tests> --gtest_brief=1
      ENVIRONMENT OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
                  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
  endforeach()
endif()

if(NOT OMNIARRAY_APPS)
  return()
endif()

find_package(nlohmann_json REQUIRED)
target_sources(oa-apps-tests PRIVATE
  command_files_test.cpp command_test.cpp comparison_test.cpp packaging_test.cpp shell.cpp table_test.cpp)
target_link_libraries(oa-apps-tests PRIVATE omniarray_comparison omniarray_table nlohmann_json::nlohmann_json)
add_dependencies(oa-apps-tests oa-info oa-kmeans oa-matmul oa-logistic oa-pairdist example-native-kmeans)
omniarray_embed(oa-apps-tests ${PROJECT_SOURCE_DIR}/apps/logistic/logistic.cl)
set_property(SOURCE packaging_test.cpp PROPERTY COMPILE_DEFINITIONS
  OA_BUILD_DIR="${PROJECT_BINARY_DIR}" OA_CONSUMER_DIR="${CMAKE_CURRENT_SOURCE_DIR}/consumer"
  OA_CMAKE="${CMAKE_COMMAND}" OA_GENERATOR="${CMAKE_GENERATOR}" OA_COMPILER="${CMAKE_CXX_COMPILER}"
  OA_CPACK="${CMAKE_CPACK_COMMAND}")

omniarray_add_test(apps.table COMMAND oa-apps-tests --gtest_filter=Table.*)
omniarray_add_test(apps.commands COMMAND oa-apps-tests --gtest_filter=*Command.*)
omniarray_add_test(apps.packaging COMMAND oa-apps-tests --gtest_filter=Linking.*:MovedTree.*:Package.*)
foreach(backend IN LISTS backends)
  omniarray_add_test(kmeans.${backend}.data COMMAND oa-apps-tests --gtest_filter=RealData.*/${backend}*)
  omniarray_add_test(apps.${backend} COMMAND oa-apps-tests --gtest_filter=Comparisons.*/${backend}*)
endforeach()
