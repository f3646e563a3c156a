target_sources(omniarray_sdk PRIVATE prelude.cpp)
