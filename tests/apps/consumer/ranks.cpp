#include <iostream>
#include <omniarray/mpi.hpp>
#include <omniarray/omniarray.hpp>

int main() {
  namespace oa = omniarray;
  const auto ranks = oa::mpi::world();
  const oa::Array all = oa::mpi::allgather(*ranks, oa::full({}, ranks->rank()));
  if (ranks->rank() == 0) std::cout << all << '\n';
}
