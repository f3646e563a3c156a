// Lending arrays and queues: to the driver's own API, and through DLPack.
#include <dlfcn.h>
#include <dlpack/dlpack.h>

#include <thread>

#include "support/backends.hpp"
#include "support/capabilities.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

/// Calls the driver as an application would, without linking it.
template <class Result = int, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  void* library = dlopen(name[1] == 'u' ? "libcuda.so.1" : "libOpenCL.so.1", RTLD_NOW);
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library, name))(arguments...);
}

class Handles : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (!throws<DeviceError>([] { native_queue(); }, {"no native handles"})) return;
    skip_for_lack_of("native");
  }

  /// Sets int32 elements from outside, in order with the work in `queue`.
  static void fill_outside(void* queue, void* handle, std::size_t offset, std::size_t count,
                           std::int32_t value) {
    std::byte* address = static_cast<std::byte*>(handle) + offset;
    switch (native_queue().api) {
      case NativeApi::host:
        std::fill_n(reinterpret_cast<std::int32_t*>(address), count, value);
        break;
      case NativeApi::cuda:
        ASSERT_EQ(call("cuCtxSetCurrent", native_queue().context), 0);
        ASSERT_EQ(call("cuMemsetD32Async", address, value, count, queue), 0);
        break;
      case NativeApi::opencl:
        ASSERT_EQ(call("clEnqueueFillBuffer", queue, handle, &value, sizeof value, offset,
                       count * sizeof value, 0U, nullptr, nullptr),
                  0);
    }
  }

  static void fill_outside(const SharedMemory& memory, std::int32_t value) {
    fill_outside(native_queue().queue, memory.handle(), memory.descriptor().byte_offset,
                 memory.descriptor().size, value);
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Handles);

TEST_P(Handles, OutsideWritesReachTheArrayAndNothingComputedEarlier) {
  const Array x = arange(4, int32) + 1;
  const Array earlier = x * 10;
  const Array copy = x.copy();
  const SharedMemory memory(x[slice(1, 3)]);
  const Array during = x + 1;
  fill_outside(memory, 0);
  EXPECT_TRUE(holds(x, {1, 0, 0, 4}));
  EXPECT_TRUE(holds(earlier, {10, 20, 30, 40}));
  EXPECT_TRUE(holds(copy, {1, 2, 3, 4}));
  EXPECT_TRUE(holds(during, {2, 3, 4, 5}));
}

TEST_P(Handles, TheMemoryStaysInPlaceUntilTheLastLoanEnds) {
  const Array x = zeros({1000}, int32);
  {
    const SharedMemory memory(x);
    static_cast<void>(SharedMemory(x));
    x.assign(arange(1000, int32));
    x += 1;
    EXPECT_EQ(x.descriptor().buffer, memory.handle());
    EXPECT_TRUE(holds(sum(wrap_native(memory.handle(), {1000}, int32)), {500500}));
  }
  const Profile profile;
  const Array lazy = x + 1;
  EXPECT_EQ(profile.report().launches, 0);
}

TEST_P(Handles, ThreadsThatBorrowAtOnceGetTheSameMemory) {
  for (int round = 0; round < 20; ++round) {
    const Array x = arange(100000, int32) + round;
    const Array copy = x.copy();  // so that the contents must move
    std::array<std::optional<SharedMemory>, 4> loans;
    {
      std::vector<std::jthread> threads;
      threads.reserve(loans.size());
      for (auto& loan : loans) threads.emplace_back([&] { loan.emplace(x); });
      EXPECT_TRUE(holds(min(x), {static_cast<Real>(round)}));
    }
    for (const auto& loan : loans) EXPECT_EQ(loan->handle(), x.descriptor().buffer);
    EXPECT_NE(copy.descriptor().buffer, x.descriptor().buffer);
  }
}

TEST_P(Handles, KnownIndicesAreCheckedAgainOnceTheOutsideCouldChangeThem) {
  const Array indices = zeros({1}, int64);
  fill_outside(native_queue().queue, SharedMemory(indices).handle(), 0, 1, 7);
  OA_EXPECT_ERROR(take(arange(3), indices).wait(), IndexError, "7");
}

TEST_P(Handles, AnyElementMayBeTheFirstOfAWrappedArray) {
  const Array x = arange(5000, int32);
  const SharedMemory memory(x);
  for (const std::int64_t first : {1, 17}) {
    const Array part = wrap_native(memory.handle(), {4096}, int32, {.byte_offset = 4 * first});
    EXPECT_TRUE(same_bits(part * 2, arange(first, first + 4096, 1, int32) * 2));
  }
  const Array back =
      wrap_native(memory.handle(), {3}, int32, {.strides = {{-2}}, .byte_offset = 20});
  back.assign(0);
  EXPECT_TRUE(holds(x[slice(0, 7)], {0, 0, 2, 0, 4, 0, 6}));
}

TEST_P(Handles, ADeviceRefusesMemoryThatIsTooSmall) {
  if (native_queue().api == NativeApi::host) GTEST_SKIP() << "the host cannot tell the size";
  const SharedMemory memory(zeros({16}, int32));
  OA_EXPECT_ERROR(wrap_native(memory.handle(), {1 << 30}, int32), ValueError, "wrap_native");
  std::int32_t on_the_host = 0;
  if (native_queue().api == NativeApi::cuda) {
    OA_EXPECT_ERROR(wrap_native(&on_the_host, {1}, int32), ValueError, "not device memory");
  }
}

TEST_P(Handles, AnotherQueueIsOrderedBothWays) {
  const NativeQueue ours = native_queue();
  void* theirs = nullptr;
  if (ours.api == NativeApi::cuda) {
    ASSERT_EQ(call("cuCtxSetCurrent", ours.context), 0);
    ASSERT_EQ(call("cuStreamCreate", &theirs, 1U), 0);
  } else if (ours.api == NativeApi::opencl) {
    theirs = call<void*>("clCreateCommandQueue", ours.context, ours.device, 0UL, nullptr);
  }
  constexpr std::int64_t count = 1 << 22;
  const Array x = zeros({count}, int32);
  const SharedMemory memory(x);
  for (std::int32_t round = 1; round <= 4; ++round) {
    x.assign(-1);
    ours.precede(theirs);
    fill_outside(theirs, memory.handle(), 0, count, round);
    ours.follow(theirs);
    EXPECT_TRUE(holds(min(x), {static_cast<Real>(round)}));
  }
  if (theirs != nullptr)
    call(ours.api == NativeApi::cuda ? "cuStreamDestroy_v2" : "clReleaseCommandQueue", theirs);
}

TEST_P(Handles, DataChecksTheTypeAndTheRightToWrite) {
  const SharedMemory memory(broadcast_to(arange(3, int32), {2, 3})[{0, slice(1, none)}]);
  OA_EXPECT_ERROR(memory.data<const float>(), TypeError, "int32", "float32");
  OA_EXPECT_ERROR(memory.data<std::int32_t>(), ValueError, "read-only");
  if (native_queue().api == NativeApi::opencl) {
    OA_EXPECT_ERROR(memory.data<const std::int32_t>(), DeviceError, "handle()");
  } else {
    EXPECT_EQ(memory.data<const std::int32_t>(), static_cast<std::int32_t*>(memory.handle()) + 1);
  }
  OA_EXPECT_ERROR(SharedMemory(take(arange(3), asarray({3}))), IndexError, "3");
}

TEST_P(Handles, DLPackSharesEveryTypeAndLayout) {
  for (const DType dtype : cases<DType>({bool_, float32, complex64}, device().info().dtypes)) {
    const Array x = astype(reshape(arange(12), {3, 4}), dtype);
    const Array view = flip(x.T())[slice(1, none, 2)];
    const Array alias = from_dlpack(to_dlpack(view), device());
    EXPECT_TRUE(same_bits(alias, view)) << name(dtype);
    alias.assign(0);
    EXPECT_TRUE(holds(count_nonzero(x), {6})) << name(dtype);
  }
  EXPECT_EQ(from_dlpack(to_dlpack(zeros({0, 3}, int32))).shape(), (Shape{0, 3}));
  const Array fixed = broadcast_to(ones({}, int32), {1});
  OA_EXPECT_ERROR(from_dlpack(to_dlpack(fixed)) += 1, ValueError, "read-only");
  OA_EXPECT_ERROR(to_unversioned_dlpack(fixed), ValueError, "read-only");
}

TEST_P(Handles, ATensorSaysWhatDLPackDefines) {
  DLManagedTensor* managed = to_unversioned_dlpack(reshape(arange(6, uint32), {2, 3}).T());
  const DLTensor& tensor = managed->dl_tensor;
  const NativeApi api = native_queue().api;
  EXPECT_EQ(tensor.device.device_type, api == NativeApi::host   ? kDLCPU
                                       : api == NativeApi::cuda ? kDLCUDA
                                                                : kDLOpenCL);
  EXPECT_EQ(tensor.dtype.code, kDLUInt);
  EXPECT_EQ(tensor.dtype.bits, 32);
  EXPECT_EQ(Shape(tensor.shape, tensor.shape + tensor.ndim), (Shape{3, 2}));
  EXPECT_EQ(Shape(tensor.strides, tensor.strides + tensor.ndim), (Shape{1, 3}));
  EXPECT_TRUE(holds(from_dlpack(managed), {0, 3, 1, 4, 2, 5}));
}

TEST_P(Handles, ATensorIsDeletedOnceWhateverBecomesOfIt) {
  std::array<float, 2> values{1, 2};
  std::int64_t extent = 2;
  int deletions = 0;
  DLManagedTensor managed{{values.data(), {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, &extent, nullptr, 0},
                          &deletions,
                          [](DLManagedTensor* self) { ++*static_cast<int*>(self->manager_ctx); }};
  {
    const Array last = from_dlpack(&managed)[1];
    EXPECT_EQ(deletions, 0);
    EXPECT_TRUE(holds(last, {2}));
  }
  synchronize();
  EXPECT_EQ(deletions, 1);
  managed.dl_tensor.dtype.bits = 16;
  OA_EXPECT_ERROR(from_dlpack(&managed), TypeError, "16 bits");
  managed.dl_tensor.dtype.bits = 32;
  managed.dl_tensor.device.device_type = kDLMetal;
  OA_EXPECT_ERROR(from_dlpack(&managed), DeviceError, "device type 8");
  EXPECT_EQ(deletions, 3);
}

}  // namespace
}  // namespace omniarray::test
