#include "host.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <string>

namespace omniarray::mpi {

int share_host(MPI_Comm ranks) {
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  int turn = 0;
  int neighbours = 0;
  MPI_Comm_rank(host, &turn);
  MPI_Comm_size(host, &neighbours);
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(neighbours);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, host);
  MPI_Comm_free(&host);

  // OpenMP would start a thread for each core in every rank, and their waits spin.
  const auto sharers = std::ranges::count_if(all, [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return CPU_COUNT(&other) > 0;
  });
  if (sharers > 1) {
    const auto threads = std::max<std::int64_t>(CPU_COUNT(&own) / sharers, 1);
    setenv("OMP_NUM_THREADS", std::to_string(threads).c_str(), /*overwrite=*/0);
  }
  return turn;
}

Device device_in_turn(int turn) {
  const Device first = default_device();
  if (turn == 0 || first.info().kind == DeviceKind::cpu) return first;
  std::vector<Device> alike = devices();
  std::erase_if(alike, [&](Device other) {
    return other.backend() != first.backend() || other.info().kind != first.info().kind;
  });
  const auto start = static_cast<std::size_t>(std::ranges::find(alike, first) - alike.begin());
  return Device(alike[(start + turn) % alike.size()].id());
}

}  // namespace omniarray::mpi
