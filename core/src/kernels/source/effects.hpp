// Which of its pointer parameters a function writes through, with the functions that it calls.
#pragma once

#include "kernels/source/body.hpp"

namespace omniarray::detail {

struct Effects {
  Origins maybe_written;
  Origins written;  ///< by a store that can go nowhere else
  Origins escaped;
};

/// None if the function cannot be read, in which case the compiler will say why.
std::optional<Effects> effects_of(const Module& module, const Function& function);

}  // namespace omniarray::detail
