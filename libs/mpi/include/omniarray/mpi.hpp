// Arrays over many processes. Link omniarray::mpi; the application needs no MPI header.
#pragma once

#include <memory>
#include <omniarray/communicator.hpp>

namespace omniarray::mpi {

/// The ranks of MPI_COMM_WORLD. Unless the application has started MPI, this does, and ends it
/// with the result. Call it before any device is used: where ranks share cores and OMP_NUM_THREADS
/// is unset, it sets that to this rank's share of them.
OA_API std::unique_ptr<Communicator> world();

// These pass through the host's memory, and return a new array on the device of `x`. Shapes or
// types that differ between ranks are an error on all of them.

/// The ranks' arrays, combined element by element. A NaN is never lost.
OA_API Array allreduce(Communicator& ranks, const Array& x, Combine combine = Combine::sum);

/// The array of `root`. The others' `x` gives only the device.
OA_API Array broadcast(Communicator& ranks, const Array& x, int root = 0);

/// The ranks' arrays in order, joined along the first axis, whose extents may differ. An array with
/// no axes counts as one entry.
OA_API Array allgather(Communicator& ranks, const Array& x);

}  // namespace omniarray::mpi
