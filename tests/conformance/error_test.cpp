// Bad shapes, axes, types and values throw at the call, say what was wrong, and change nothing.
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

// Every test hands its bad calls these two arrays, which must come out as they went in.
class Errors : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    x = asarray<std::int8_t>({1, 2, 3, 4, 5, 6}, {2, 3});
    reals = asarray<float>({1, 2, 3});
    ready_ = true;
  }

  void TearDown() override {
    if (!ready_) return;
    EXPECT_TRUE(matches(x, Model(int8, {2, 3}, {1, 2, 3, 4, 5, 6})));
    EXPECT_TRUE(matches(reals, Model(float32, {1, 2, 3})));
  }

  Array x;
  Array reals;

 private:
  bool ready_ = false;
};
OA_INSTANTIATE_FOR_BACKENDS(Errors);

TEST_P(Errors, ShapesThatDoNotMatch) {
  OA_EXPECT_ERROR(x + x.T(), ShapeError, "add", "(2, 3)", "(3, 2)");
  OA_EXPECT_ERROR(where(x.T(), x, 0), ShapeError, "where");
  OA_EXPECT_ERROR(x.assign(x.T()), ShapeError, "(2, 3)", "(3, 2)");
  OA_EXPECT_ERROR(x[0] += x, ShapeError, "(2, 3)");
  OA_EXPECT_ERROR(reshape(x, {4, 2}), ShapeError, "reshape", "(4, 2)");
  OA_EXPECT_ERROR(reshape(x, {4, -1}), ShapeError, "reshape");
  OA_EXPECT_ERROR(reshape(x, {-1, -1}), ShapeError, "reshape");
  OA_EXPECT_ERROR(reshape(zeros({0}), {0, -1}), ShapeError, "reshape");
  OA_EXPECT_ERROR(broadcast_to(x, {3}), ShapeError, "broadcast_to");
  OA_EXPECT_ERROR(squeeze(x, 0), ShapeError, "squeeze");
  OA_EXPECT_ERROR(concat({x, x.T()}), ShapeError, "concat");
  OA_EXPECT_ERROR(stack({x, x.T()}), ShapeError, "stack");
  OA_EXPECT_ERROR(scatter_add(reals, x, 1), ShapeError, "scatter_add");
  OA_EXPECT_ERROR(scatter_add(reals, asarray({0, 1}), reals), ShapeError, "scatter_add");
  OA_EXPECT_ERROR(x.item<int>(), ShapeError, "item");
  OA_EXPECT_ERROR(zeros({0}).item<int>(), ShapeError, "item");
}

TEST_P(Errors, ShapesThatCannotExist) {
  constexpr std::int64_t huge = std::int64_t{1} << 32;
  OA_EXPECT_ERROR(zeros({-1, -1}), ShapeError, "zeros");
  OA_EXPECT_ERROR(zeros({huge, huge}), ShapeError, "zeros");
  OA_EXPECT_ERROR(zeros({INT64_MAX / 4}, float64), ShapeError, "zeros");
  OA_EXPECT_ERROR(zeros({huge, 1}) + zeros({huge}), ShapeError, "add");
  OA_EXPECT_ERROR(broadcast_to(x, {huge, huge, 2, 3}), ShapeError, "broadcast_to");
  OA_EXPECT_ERROR(zeros(Shape(33, 1)), ShapeError, "32");
  OA_EXPECT_ERROR(expand_dims(zeros(Shape(32, 1)), 0), ShapeError, "32");
  OA_EXPECT_ERROR(zeros(Shape(32, 1))[newaxis], ShapeError, "32");
}

TEST_P(Errors, HostBuffersOfTheWrongSize) {
  std::vector<std::byte> five(5);
  EXPECT_THROW(x.read(five), ValueError);
  EXPECT_THROW(from_bytes(five, {2, 3}, int8), ValueError);
}

TEST_P(Errors, Axes) {
  OA_EXPECT_ERROR(sum(x, 2), AxisError, "sum", "2");
  OA_EXPECT_ERROR(max(x, -3), AxisError, "max", "-3");
  OA_EXPECT_ERROR(mean(x, {1, -1}), AxisError, "mean");
  OA_EXPECT_ERROR(argmin(x, 2), AxisError, "argmin");
  OA_EXPECT_ERROR(cumulative_sum(x, 2), AxisError, "cumulative_sum");
  OA_EXPECT_ERROR(take(x, asarray({0}), 2), AxisError, "take");
  OA_EXPECT_ERROR(permute_dims(x, {0, 0}), AxisError, "permute_dims");
  OA_EXPECT_ERROR(expand_dims(x, 3), AxisError, "expand_dims");
  OA_EXPECT_ERROR(flip(x, 2), AxisError, "flip");
  OA_EXPECT_ERROR(concat({x, x}, 2), AxisError, "concat");
  OA_EXPECT_ERROR(x.shape(2), AxisError, "2");
  EXPECT_THROW(cumulative_sum(x), ValueError);
  EXPECT_THROW(permute_dims(x, {0}), ValueError);
}

TEST_P(Errors, Types) {
  OA_EXPECT_ERROR(reals & 1, TypeError, "bitwise_and", "float32");
  OA_EXPECT_ERROR(x += 0.5, TypeError, "int8");
  OA_EXPECT_ERROR(x += reals, TypeError, "int8", "float32");
  OA_EXPECT_ERROR(x /= 2, TypeError, "int8");
  OA_EXPECT_ERROR(take(x, reals), TypeError, "take", "float32");
  OA_EXPECT_ERROR(take(x, x > 0), TypeError, "take", "bool");
  OA_EXPECT_ERROR(scatter_add(reals, reals, 1), TypeError, "scatter_add", "float32");
}

TEST_P(Errors, Values) {
  OA_EXPECT_ERROR(x + 128, ValueError, "add", "128", "int8");
  OA_EXPECT_ERROR(x -= -129, ValueError, "-129", "int8");
  OA_EXPECT_ERROR(astype(x, uint64) * -1, ValueError, "multiply", "-1", "uint64");
  OA_EXPECT_ERROR(full({1}, 256, uint8), ValueError, "full", "256");
  OA_EXPECT_ERROR(pow(x, -1), ValueError, "pow");
  OA_EXPECT_ERROR(x[slice(0, 1, 0)], ValueError, "step");
  OA_EXPECT_ERROR(arange(0, 1, 0), ValueError, "arange", "step");
  OA_EXPECT_ERROR(concat({}), ValueError, "concat");
  OA_EXPECT_ERROR(random::Generator(1).integers(3, 3, {1}), ValueError, "integers");
  EXPECT_THROW(arange(infinity), ValueError);
  EXPECT_THROW(arange(not_a_number), ValueError);
  EXPECT_THROW(add(1, 2), Error);
}

TEST_P(Errors, Positions) {
  OA_EXPECT_ERROR(x[2], IndexError, "2");
  OA_EXPECT_ERROR((x[{0, -4}] = 9), IndexError, "-4");
  EXPECT_THROW(x[SIZE_MAX], IndexError);
  EXPECT_THROW((x[{0, 0, 0}]), IndexError);
  EXPECT_THROW((x[{ellipsis, ellipsis}]), IndexError);
}

TEST_P(Errors, AHandleToNothing) {
  const Array nothing;
  EXPECT_THROW((void)nothing.shape(), ValueError);
  EXPECT_THROW(nothing + 1, ValueError);
  EXPECT_THROW(x.assign(nothing), ValueError);
  EXPECT_THROW(eval(x, nothing), ValueError);
}

TEST_P(Errors, MoreMemoryThanAnyDeviceHas) {
  const Array petabyte = ones({std::int64_t{1} << 50}, int8);
  EXPECT_THROW(petabyte.wait(), MemoryError);
}

}  // namespace
}  // namespace omniarray::test
