// Integer division that cannot trap, for OpenCL compilers that target a CPU. OpenCL C gives a
// division by zero an unspecified value; PoCL leaves it to a signal handler, which we take away.
#pragma once

#include "kernels/source/body.hpp"
#include "kernels/source/edits.hpp"

namespace omniarray::detail {

/// Sends the divisions of one function through helpers, which it declares at token `at`. `declared`
/// holds the types that have them already.
void guard_divisions(Edits& edits, TokenSpan tokens, const Body& body, std::size_t at,
                     std::set<std::string>& declared);

}  // namespace omniarray::detail
