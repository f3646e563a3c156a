find_path(SLEEF_INCLUDE_DIR sleef.h REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)
# Linked in, so that an installed tree needs no Boost.
find_library(BOOST_CONTEXT_LIBRARY NAMES libboost_context.a boost_context REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)

add_library(omniarray_sdk_host STATIC
  backend.cpp compiler.cpp driver.cpp generator.cpp interpreter.cpp isa.cpp kernel.cpp lanes.cpp
  matmul.cpp openblas.cpp schedule.cpp tiling.cpp writer.cpp writer_loops.cpp writer_steps.cpp
  grid/boxes.cpp grid/code.cpp grid/kernel.cpp grid/stacks.cpp)
target_link_libraries(omniarray_sdk_host PUBLIC omniarray_sdk
  PRIVATE ${SLEEF_LIBRARY} ${BOOST_CONTEXT_LIBRARY} Boost::headers ${CMAKE_DL_LIBS})
omniarray_embed(omniarray_sdk_host
  calls.h skeleton.h task.h user_maths.h user_totals.h grid/grid_skeleton.h grid/grid_task.h)

# Builds the primitives for one instruction set. Generated kernels get the same flags.
function(omniarray_add_isa name)
  set(target omniarray_isa_${name})
  add_library(${target} OBJECT primitives/library.cpp primitives/resolve.cpp)
  list(JOIN ARGN " " flags)
  target_compile_definitions(${target} PRIVATE OA_ISA=${name} OA_ISA_FLAGS="${flags}")
  target_compile_options(${target} PRIVATE
    ${ARGN} -O3 -fno-math-errno -fno-trapping-math -fno-strict-aliasing -Wno-ignored-attributes)
  target_include_directories(${target} SYSTEM PRIVATE ${SLEEF_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE omniarray_sdk)
  target_sources(omniarray_sdk_host PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

omniarray_add_isa(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  omniarray_add_isa(avx2 -mavx2 -mfma)
  omniarray_add_isa(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
endif()
