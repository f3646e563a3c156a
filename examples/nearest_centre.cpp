// Finds the nearest of 64 centres for a million points, and shows that it takes one kernel.
#include <iostream>
#include <omniarray/omniarray.hpp>

namespace oa = omniarray;

oa::Array nearest_centre(const oa::Array& points, const oa::Array& centres) {
  const oa::Array delta = oa::expand_dims(points, 1) - centres;  // (n, k, d): never stored
  return oa::argmin(oa::sum(delta * delta, 2), 1);
}

int main() try {
  oa::random::Generator generator(1);
  const oa::Array points = generator.uniform({1'000'000, 16}, oa::float32);
  const oa::Array centres = points[oa::slice(0, 64)].copy();
  oa::eval(points, centres);

  const oa::Profile profile;
  const oa::Array labels = nearest_centre(points, centres);
  labels.wait();
  std::cout << profile.report().table();
  std::cout << "point 5 is nearest to centre " << labels[5].item<int>() << '\n';
} catch (const oa::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
