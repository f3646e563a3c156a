#include <iostream>
#include <omniarray/cluster.hpp>
#include <omniarray/omniarray.hpp>

int main() {
  namespace oa = omniarray;
  const oa::Array points = oa::asarray<float>({0, 2, 10, 14}, {4, 1});
  std::cout << oa::sum(points).item<int>() << ' ' << oa::cluster::kmeans(points, 2).inertia << '\n';
}
