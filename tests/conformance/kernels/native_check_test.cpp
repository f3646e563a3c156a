// Bounds checks in native functions.
#include <thread>

#include "checking.hpp"
#include "native.hpp"

namespace omniarray::test {
namespace {

template <Language... languages>
class Checked : public NativeTest<languages...> {
  Checking checking_;
};

using NativeChecks = Checked<Language::c, Language::cpp>;
OA_INSTANTIATE_FOR_BACKENDS(NativeChecks);
using NativeRunaways = Checked<Language::c>;
OA_INSTANTIATE_FOR_SERIAL(NativeRunaways);
using FortranChecks = Checked<Language::fortran>;
OA_INSTANTIATE_FOR_BACKENDS(FortranChecks);

constexpr const char* move_one = R"(
  void move(const float* x, long from, float* y, long to) {
    #pragma omp parallel for num_threads(3)
    for (int i = 0; i < 3; ++i)
      if (i == 2) y[to] = x[from];
  })";

/// `move` copies x[from] to y[to] on a thread of OpenMP's.
void expect_checked(const NativeFunction& move) {
  const Array x = arange(10, float32);
  std::vector<float> y(8);
  const Argument half = inout(std::span(y).first(4));
  OA_EXPECT_ERROR(move(x, 12, half, 0).wait(), IndexError,
                  "move: index 12 is out of range for 'x', which has 10 elements");
  OA_EXPECT_ERROR(move(x, -1, half, 0).wait(), IndexError, "index -1 ", "'x'");
  OA_EXPECT_ERROR(move(x, 1, half, 4).wait(), IndexError, "index 4 ", "'y'", "4 elements");
  OA_EXPECT_ERROR(move(x, 1, half, INT32_MAX).wait(), IndexError, "index 2147483647 ", "'y'");
  OA_EXPECT_ERROR(move(x[slice(2, 5)], 3, half, 0).wait(), IndexError, "index 3 ", "3 elements");
  move(x, 9, half, 3);
  EXPECT_EQ(y, (std::vector<float>{0, 0, 0, 9, 0, 0, 0, 0}));
}

TEST_P(NativeChecks, NameTheArgumentAndTheIndex) {
  expect_checked({move_one, "move"});
  expect_checked({move_one, "move", in_cpp});
}

TEST_P(FortranChecks, NameTheArgumentAndTheIndex) {
  expect_checked({R"(
    subroutine move(x, from, y, to)
      real :: x(0:*), y(0:*)
      integer(8) :: from, to
      !$omp parallel do num_threads(3)
      do i = 1, 3
        if (i == 3) y(to) = x(from)
      end do
    end)",
                  "move", in_fortran});
}

TEST_P(NativeChecks, CoverBlocksAtomicsAndStructs) {
  const NativeFunction touch(R"(
    #include <stdlib.h>
    #include <string.h>
    typedef struct { int each[9]; } block;
    int touch(int how, int* x, size_t n) {
      int* own = calloc(100, sizeof(int));
      if (how == 0) memcpy(own, x, n * sizeof(int));
      if (how == 1) memmove(x, own, n * sizeof(int));
      if (how == 2) memset(x, 0, n * sizeof(int));
      if (how == 3) *(block*)(x + n - 9) = *(block*)own;
      if (how == 4) {
        #pragma omp atomic
        x[n - 1] += 1;
      }
      const int result = own[n % 100];
      free(own);
      return result;
    })",
                             "touch");
  const Array x = zeros({10}, int32);
  std::vector<int> values(10);
  for (int how = 0; how < 5; ++how) {
    EXPECT_NO_THROW(touch(how, x, 10).wait()) << how;
    OA_EXPECT_ERROR(touch(how, inout(values), 11).wait(), IndexError, "index 10 ", "'x'") << how;
  }
  OA_EXPECT_ERROR(touch(2, inout(values), 1L << 50).wait(), IndexError, "index 10 ");
}

TEST_P(NativeChecks, CoverDescriptors) {
  const NativeFunction at(R"(
    int at(const oa_array_descriptor* x, int i) {
      return *(int*)((char*)x->address + i * x->byte_strides[0]);
    })",
                          "at");
  const Array x = arange(10, int32);
  const Array odd = x[slice(none, none, -2)];
  EXPECT_EQ(at(odd, 4).value<int>(), 1);
  OA_EXPECT_ERROR(at(in(x), 10).wait(), IndexError, "index 10 ", "'x'", "10 elements");
  OA_EXPECT_ERROR(at(in(odd), 5).wait(), IndexError, "byte offset -40 ", "-32 to 3");
  OA_EXPECT_ERROR(at(zeros({0}, int32), 0).wait(), IndexError, "index 0 ", "0 elements");
}

TEST_P(NativeChecks, KeepSharedMemoryShared) {
  const NativeFunction count(
      "void count(const int* x, int* y, int n) { for (int i = 0; i < n; ++i) y[i] = x[i] + 1; }",
      "count");
  const Array x = zeros({4}, int32);
  count(x, x[slice(1, none)], 3);
  EXPECT_TRUE(holds(x, {0, 1, 2, 3}));
}

TEST_P(NativeChecks, BlameOnlyTheCallThatStrays) {
  const NativeFunction move(move_one, "move");
  const std::vector<float> x(10);
  std::vector<std::jthread> callers;
  for (const int from : {3, 10, 9, 11}) {
    callers.emplace_back([&, from] {
      const DeviceScope scope(device());
      std::vector<float> y(1);
      for (int round = 0; round < 5; ++round) {
        const Event event = move.launch({in(x), from, out(y), 0}, {.blocking = false});
        EXPECT_EQ(event.outcome().error != nullptr, from >= 10);
      }
    });
  }
}

TEST_P(NativeRunaways, AreAbandoned) {
  const NativeFunction move(move_one, "move");
  std::vector<float> y(1);
  OA_EXPECT_ERROR(move(nullptr, 1, out(y), 0).wait(), IndexError, "move", "null pointer");
  OA_EXPECT_ERROR(move(in(y), 1L << 58, out(y), 0).wait(), IndexError, "outside every argument");
  EXPECT_NO_THROW(move(in(y), 0, out(y), 0).wait());

  const NativeFunction find(
      "long find(const char* x) { long i = 0; while (x[i] != 5) ++i; return i; }", "find");
  OA_EXPECT_ERROR(find(zeros({3}, int8)).wait(), IndexError, "find: index 3 ");
  EXPECT_EQ(find(arange(9, int8)).value<int>(), 5);
}

}  // namespace
}  // namespace omniarray::test
