#pragma once

#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/host/workers.hpp>

namespace omniarray::sdk::host {

/// A kernel that starts on the interpreter and, if `may_compile`, is compiled once that would pay.
std::unique_ptr<Kernel> make_kernel(Program program, bool may_compile, const Workers& workers,
                                    oa_pool* pool);

}  // namespace omniarray::sdk::host
