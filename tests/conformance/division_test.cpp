// Integer division by one divisor, for which backends have ways that avoid the divider.
#include <fmt/format.h>

#include <random>

#include "support/backends.hpp"
#include "support/functions.hpp"

namespace omniarray::test {
namespace {

/// The edges of the type, and the neighbours of multiples of the divisor at every magnitude.
Model dividends(DType dtype, std::int64_t divisor) {
  std::vector<Real> values = edge_values(dtype);
  const auto [lowest, highest] = std::ranges::minmax(values);
  std::mt19937_64 random(divisor);
  for (int n = 0; n < 1000; ++n) {
    const std::int64_t near = static_cast<std::int64_t>(random()) >> n % 64;
    const auto multiple = static_cast<Real>(near - near % divisor);
    for (const Real value : {multiple - 1, multiple, multiple + 1}) {
      if (value >= lowest && value <= highest) values.push_back(value);
    }
  }
  return {dtype, values};
}

OA_BACKEND_SUITE(Division);

TEST_P(Division, ByOneIntegerIsExactAtEveryMagnitude) {
  constexpr std::int64_t one = 1;
  for (const DType dtype : cases<DType>({int32, int64, uint64}, {int8, int16, uint8, uint32})) {
    const auto [lowest, highest] = std::ranges::minmax(edge_values(dtype));
    for (const std::int64_t divisor :
         {-7 * one, one, 2 * one, 3 * one, 49 * one, (one << 15) - 1, one << 15, 6700417 * one,
          (one << 31) - 1, (one << 53) + 1, one << 61, (one << 61) + 1, INT64_MAX}) {
      if (divisor < lowest || divisor > highest) continue;
      const Model all = dividends(dtype, divisor);
      // Without the edges, every uint64 dividend fits in int64.
      for (const Model& a : {all, all.at({slice(std::ssize(edge_values(dtype)), none)})}) {
        const Array x = a.upload();
        Batch batch;
        for (const char* f : {"floor_divide", "remainder"}) {
          batch.expect(fmt::format("{} of {} by {}", f, name(dtype), divisor),
                       function(f)(x, divisor), function(f)(a, Model::scalar(divisor, dtype)));
        }
        batch.check();
      }
    }
  }
}

}  // namespace
}  // namespace omniarray::test
