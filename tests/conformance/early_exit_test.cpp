// Reductions of many bools, which a backend may end at the first that settles them.
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(EarlyExit);

constexpr std::int64_t rows = 1201;
constexpr std::int64_t columns = 601;
constexpr std::int64_t count = rows * columns;

TEST_P(EarlyExit, FindsTheFirstWhereverItIs) {
  for (const std::int64_t first :
       Shape{0, 1, 511, 512, columns, 65535, 65536, count / 2, count - 1, count}) {
    SCOPED_TRACE(first);
    // Rows with a gap between them do not merge into one axis.
    std::vector<std::uint8_t> flags(rows * (columns + 1));
    for (std::int64_t at = first; at < count; at += 70001) flags[at + at / columns] = 1;
    const Array gapped = asarray(flags, {rows, columns + 1})[{slice(), slice(0, columns)}];
    const bool is_found = first < count;
    for (const Array& x : cases<Array>({gapped}, {gapped.copy()})) {
      EXPECT_EQ(any(x).item<bool>(), is_found);
      EXPECT_EQ(all(x == 0).item<bool>(), !is_found);
      EXPECT_EQ(argmax(x != 0).item<std::int64_t>(), is_found ? first : 0);
      EXPECT_EQ(argmin(x == 0).item<std::int64_t>(), is_found ? first : 0);
    }
  }
}

TEST_P(EarlyExit, StillMeetsABadIndexAfterTheAnswer) {
  std::vector<std::int64_t> indices(count);
  indices.back() = 5;
  OA_EXPECT_ERROR((any(take(ones({2}, bool_), asarray(indices))).wait()), IndexError, "5");
}

}  // namespace
}  // namespace omniarray::test
