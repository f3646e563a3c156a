# Installs what a backend outside this tree is built from. omniarray-sdk.cmake defines its targets.

# The GPU library is only built along with a backend that uses it.
install(FILES $<TARGET_FILE:omniarray_sdk> $<TARGET_FILE:omniarray_sdk_host>
              $<TARGET_FILE:omniarray_sdk_gpu>
        DESTINATION ${plugin_dir}/sdk OPTIONAL)

# The folders that are left out are already inside those libraries, as code or as text.
install(DIRECTORY backends/sdk/omniarray DESTINATION include
        FILES_MATCHING PATTERN *.hpp PATTERN *task.h
        REGEX "/sdk/(gpu/kernels|host/primitives|host/sorting|opencl_c/parts)$" EXCLUDE)

install(FILES cmake/omniarray-sdk.cmake DESTINATION ${package_dir})
