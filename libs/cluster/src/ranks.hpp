#pragma once

#include <omniarray/communicator.hpp>

namespace omniarray::cluster {

/// This process alone.
Communicator& single_rank();

}  // namespace omniarray::cluster
