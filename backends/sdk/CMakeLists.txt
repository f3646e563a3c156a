add_library(omniarray_sdk STATIC
  omniarray/sdk/backend.cpp omniarray/sdk/companion.cpp omniarray/sdk/multiplier.cpp
  omniarray/sdk/program.cpp omniarray/sdk/scalar_source.cpp)
target_include_directories(omniarray_sdk PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(omniarray_sdk PUBLIC omniarray_abi fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
omniarray_embed(omniarray_sdk ${PROJECT_SOURCE_DIR}/core/abi/omniarray/abi/bodies.h)

add_subdirectory(omniarray/sdk/opencl_c)
add_subdirectory(omniarray/sdk/host)
add_subdirectory(omniarray/sdk/host/sorting)
add_subdirectory(omniarray/sdk/gpu)
