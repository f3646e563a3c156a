add_library(omniarray_abi INTERFACE)
target_include_directories(omniarray_abi INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/abi>)

find_package(Boost 1.74 REQUIRED CONFIG)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(omniarray SHARED ${sources})
add_library(omniarray::omniarray ALIAS omniarray)
set_target_properties(omniarray PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(omniarray PUBLIC cxx_std_20)
target_include_directories(omniarray
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/abi>
  PRIVATE src ${XXHASH_INCLUDE_DIR} ${DLPACK_INCLUDE_DIR})
target_compile_definitions(omniarray PRIVATE BOOST_DLL_USE_STD_FS OA_VERSION="${PROJECT_VERSION}")
target_link_libraries(omniarray PRIVATE Boost::headers fmt::fmt ${XXHASH_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
file(GLOB native_glue CONFIGURE_DEPENDS src/kernels/native/glue/*)
omniarray_embed(omniarray ${native_glue} abi/omniarray/abi/types.h)
file(GLOB front_end_text CONFIGURE_DEPENDS src/kernels/source/*.cl)
omniarray_embed(omniarray ${front_end_text})
# Plugins keep pointers into the core, so it must outlive a dlclose.
target_link_options(omniarray PRIVATE -Wl,-z,nodelete -Wl,-Bsymbolic-functions)
target_compile_options(omniarray PRIVATE -fno-semantic-interposition)
# g++ cannot see that a small_vector never copies more than its inline capacity from inline storage.
target_compile_options(omniarray PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
