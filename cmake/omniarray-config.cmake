# Defines omniarray::omniarray and omniarray::cluster. Neither needs any other package.
include(${CMAKE_CURRENT_LIST_DIR}/omniarray-targets.cmake)
