omniarray_add_test_program(oa-c-api-tests c_api_test.cpp)
omniarray_add_test(c_api COMMAND oa-c-api-tests)

find_package(Python QUIET COMPONENTS Interpreter)
if(TARGET omniarray_python)
  foreach(backend IN ITEMS serial openmp opencl)
    if(NOT TARGET omniarray_${backend})
      continue()
    endif()
    omniarray_add_test(python.${backend}
      COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python
      ENVIRONMENT OMNIARRAY_BACKEND=${backend} PYTHONPATH=${PROJECT_BINARY_DIR}/python
                  HYPOTHESIS_STORAGE_DIRECTORY=${OMNIARRAY_TEST_CACHE}/hypothesis)
  endforeach()
endif()

omniarray_add_test(python.wheel LARGE COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wheel_test.sh ${PROJECT_SOURCE_DIR})
