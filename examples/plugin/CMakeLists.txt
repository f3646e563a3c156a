# A project of its own, which needs only an installed omniarray. See docs/writing-a-backend.md.
cmake_minimum_required(VERSION 3.22)
project(sidecar LANGUAGES CXX)

find_package(omniarray REQUIRED COMPONENTS sdk)

omniarray_add_plugin(sidecar sidecar.cpp)
target_link_libraries(omniarray_sidecar PRIVATE omniarray::sdk_host)
