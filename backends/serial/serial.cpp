// The reference backend: the interpreter, on the calling thread.
#include <omniarray/sdk/host/backend.hpp>

namespace {

constexpr int priority = 10;

struct SerialBackend : omniarray::sdk::host::HostBackend {
  SerialBackend() : HostBackend({.priority = priority}) {}
};

}  // namespace

OA_PLUGIN(SerialBackend, .name = "serial", .max_priority = priority)
