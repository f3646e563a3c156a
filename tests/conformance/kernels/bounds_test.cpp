// OMNIARRAY_CHECK=1 on grid kernels. Each kernel has many cases, to save compiling.
#include <gtest/gtest.h>

#include <array>

#include "checking.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

class Bounds : public BackendTest {
  Checking checking_;
};
OA_INSTANTIATE_FOR_BACKENDS(Bounds);

std::string complaint(std::int64_t index, const std::string& parameter) {
  return "index " + std::to_string(index) + " is out of range for '" + parameter + "'";
}

// `a` and `b` are neighbours in one block, so a miss that is let through shows in the block.
TEST_P(Bounds, EveryFormOfAccessIsCaughtAndChangesNothing) {
  const GridKernel kernel(R"(
    void put(__global int* p, long i) { p[i] = 7; }
    __global int* shifted(__global int* p, long i) { return p + i; }
    __kernel void poke(__global int* a, __global int* b, int form, long i) {
      __global int* p = a + i;
      switch (form) {
        case 0: a[i] = 7; break;
        case 1: *(a + i) += 7; break;
        case 2: *p++ = 7; break;
        case 3: { __global int* q = &p[-20]; q[20] = 7; break; }
        case 4: ((__global uchar*)a)[4 * i] = 7; break;
        case 5: put(b, 0); put(a, i); b[0] = 0; break;
        case 6: *shifted(a, i) = 7; break;
        case 7: atomic_add(&a[i], 7); break;
        case 8: fract(7.5f, (__global float*)p); break;
        case 9: ((__global int (*)[2])a)[i >> 1][i & 1] = 7; break;
        case 10: vstore_half(1.0f, 2 * i, (__global half*)a); break;
        case 11: b[0] = a[i] * 0; a[0] += i == 7; break;
      }
    })");
  for (int form = 0; form <= 11; ++form) {
    SCOPED_TRACE(form);
    const Array block = zeros({24}, int32);
    const Array a = block[slice(8, 16)];
    const Array b = block[slice(16, 24)];
    for (const std::int64_t i : {8L, -1L, 1L << 40}) {
      OA_EXPECT_ERROR(kernel(1, a, b, form, i), IndexError, "poke", complaint(i, "a"));
    }
    EXPECT_TRUE(holds(block, std::vector<Real>(24)));
    kernel(1, a, b, form, 7);
    EXPECT_TRUE(holds(sum(block != 0), {1}));
  }
}

TEST_P(Bounds, ArraysThatTheSourceDeclares) {
  const GridKernel kernel(R"(
    __constant int table[4] = {1, 2, 3, 4};
    typedef struct { int key; float2 at; } Item;
    __kernel void poke(__global int* out, int form, long i) {
      __local int tile[2][2];
      Item items[4];
      const int* end = &items[4].key;
      switch (form) {
        case 0: out[0] = 12 / (table[i] - 1); break;
        case 1: tile[0][i] = 4; out[0] = tile[1][1]; break;
        case 2: items[i].at.y = 4; out[0] = items[3].at.y + (end == 0); break;
      }
    })");
  const std::array<std::string, 3> names{"table", "tile", "items"};
  for (int form = 0; form < 3; ++form) {
    const Array out = zeros({1}, int32);
    for (const std::int64_t i : {4L, -1L, 1L << 28}) {
      OA_EXPECT_ERROR(kernel(1, out, form, i), IndexError, complaint(i, names.at(form)),
                      "4 elements");
    }
    kernel(1, out, form, 3);
    EXPECT_TRUE(holds(out, {4}));
  }
}

TEST_P(Bounds, StructsVectorsAndOtherSpaces) {
  const GridKernel kernel(R"(
    typedef struct { int n; float f[3]; } Item;
    typedef struct __attribute__((packed)) { char tag; int value; } Packed;
    typedef struct { __global float* to; } Link;
    __constant int table[2] = {1, 2};
    int second(__constant int* p, int i) { return p[i]; }
    __kernel void peek(__global Item* items, __global float* x, __constant int* c,
                       __local int* scratch, int form, int i) {
      Link link = {x};
      switch (form) {
        case 0: items[i].f[2] = 1; break;
        case 1: (items + 1)->f[i] = 1; break;
        case 2: { Item copy = items[i]; items[0] = copy; break; }
        case 3: items->n = vload3(i, x).z; break;
        case 4: vstore4((float4)(1), i, x); break;
        case 5: ((__global float2*)x)[i].y = 1; break;
        case 6: items->n = second(table, 1) + second(c, i); break;
        case 7: scratch[i] = 1; break;
        case 8: ((__global Packed*)x + i)->value = 1; break;
        case 9: link.to[i] = 1; break;
      }
    })");
  struct Item {
    int n;
    std::array<float, 3> f;
  };
  std::vector<Item> items(2);
  const Array x = zeros({10}, float32);
  const Array c = ones({3}, int32);
  struct Case {
    int last_inside;
    int index;
    std::string parameter;
  };
  const std::vector<Case> cases{
      {1, 2, "items"}, {2, 2, "items"}, {1, 2, "items"},   {2, 10, "x"}, {1, 10, "x"},
      {4, 10, "x"},    {2, 3, "c"},     {4, 5, "scratch"}, {7, 10, "x"}, {9, 10, "x"}};
  for (int form = 0; form < std::ssize(cases); ++form) {
    SCOPED_TRACE(form);
    const auto run = [&](int i) { kernel(1, inout(items), x, c, local_memory<int>(5), form, i); };
    const Case& each = cases[form];
    EXPECT_NO_THROW(run(each.last_inside));
    OA_EXPECT_ERROR(run(each.last_inside + 1), IndexError, "peek",
                    complaint(each.index, each.parameter));
  }
}

TEST_P(Bounds, TheProcessOutlivesWhatAMissLeadsTo) {
  const GridKernel kernel(R"(
    int find(__global const int* p, int key) {
      for (int i = 0;; ++i) if (p[i] == key) return i;
    }
    __kernel void wander(__global const int* a, __global int* out, int form) {
      const int i = get_global_id(0);
      if (form == 0) out[0] = 100 / a[i];
      if (form == 1) out[0] = find(a, 5);
      if (form == 2) out[0] = a[i];
      if (form == 3) { if (i % 2) out[i] = 1; else out[0] = a[-1 - i]; }
    })");
  const Array a = ones({4}, int32);
  const Array out = zeros({1}, int32);
  OA_EXPECT_ERROR(kernel(5, a, out, 0), IndexError, complaint(4, "a"));
  OA_EXPECT_ERROR(kernel(1, a, out, 1), IndexError, complaint(4, "a"));
  OA_EXPECT_ERROR(kernel(1, zeros({0}, int32), out, 2), IndexError, complaint(0, "a"));
  OA_EXPECT_ERROR(kernel(1, nullptr, out, 2), IndexError, complaint(0, "a"));
  OA_EXPECT_ERROR(kernel(1, a, nullptr, 2), IndexError, complaint(0, "out"));
  // Of many misses at once, the parameter and the index come from the same one.
  try {
    kernel(100'000, a, out, 3);
    ADD_FAILURE() << "threw nothing";
  } catch (const IndexError& error) {
    const std::string message = error.what();
    EXPECT_TRUE(
        mentions(message, {message.find("index -") == std::string::npos ? "'out'" : "'a'"}));
  }
  kernel(1, a, out, 0);
  EXPECT_TRUE(holds(out, {100}));
}

TEST_P(Bounds, GroupsKeepTheirResultsAndTheirBarriers) {
  const GridKernel kernel(R"(
    int total(__local int* from, __local int* to) {
      const int me = get_local_id(0);
      for (int step = 4; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < step) to[me] = from[me] + from[me + step];
        __local int* other = from; from = to; to = other;
      }
      return me == 0 ? *from : 0;
    }
    __kernel void sums(__global const int* values, __global int* out, __local int* tile, int stride) {
      __local int own[8];
      __global const int* first = values + 8 * stride * get_group_id(0);
      event_t copied;
      if (stride == 1) copied = async_work_group_copy(tile, first, 8, 0);
      else copied = async_work_group_strided_copy(tile, first, 8, stride, 0);
      wait_group_events(1, &copied);
      if (stride == 3) return;  // a pointer that may be `own` is not checked
      const int sum = total(tile, own);
      __global int* end = &out[get_num_groups(0)];
      if (get_local_id(0) == 0) end[(int)get_group_id(0) - (int)get_num_groups(0)] = sum;
    })");
  const Array out = zeros({2}, int32);
  const auto run = [&](std::int64_t count, int tile, int stride) {
    kernel(Grid(16).in_groups(8), astype(arange(count), int32), out, local_memory<int>(tile),
           stride);
  };
  run(16, 8, 1);
  EXPECT_TRUE(holds(out, {28, 92}));
  run(31, 8, 2);
  EXPECT_TRUE(holds(out, {56, 184}));
  OA_EXPECT_ERROR(run(15, 8, 1), IndexError, complaint(15, "values"));
  OA_EXPECT_ERROR(run(30, 8, 2), IndexError, complaint(30, "values"));
  OA_EXPECT_ERROR(run(46, 7, 3), IndexError, complaint(7, "tile"));
}

}  // namespace
}  // namespace omniarray::test
