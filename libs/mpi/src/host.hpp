// How the ranks on one host share its cores and devices.
#pragma once

#include <mpi.h>

#include <omniarray/device.hpp>

namespace omniarray::mpi {

/// Returns this rank's number among those on its host, and gives it its share of the cores.
int share_host(MPI_Comm ranks);

/// Counting from the default device, round those of its backend and kind.
Device device_in_turn(int turn);

}  // namespace omniarray::mpi
