#include <omniarray/omniarray.h>

#include <thread>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

#define OK(call) ASSERT_EQ(call, OA_SUCCESS) << oa_last_error()
#define FAILS(call, result, ...) \
  EXPECT_EQ(call, result);       \
  EXPECT_TRUE(mentions(oa_last_error(), {__VA_ARGS__}))

/// Frees its handle, and converts to it.
template <class T, void (*release)(T*)>
struct Handle {
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { release(raw); }
  operator T*() const { return raw; }

  T* raw = nullptr;
};
using ArrayHandle = Handle<oa_array, oa_array_free>;
using KernelHandle = Handle<oa_kernel, oa_kernel_free>;
using EventHandle = Handle<oa_event, oa_event_free>;

struct Values : Handle<oa_values, oa_values_free> {
  Values(std::initializer_list<const char*> texts = {}) {
    oa_values_new(&raw);
    for (const char* text : texts) oa_values_add_text(raw, nullptr, text);
  }
};

struct Floats : ArrayHandle {
  Floats(const std::vector<float>& values, const Shape& shape) {
    EXPECT_EQ(oa_array_from_host(values.data(), values.size() * 4, OA_FLOAT32, shape.size(),
                                 shape.data(), &raw),
              OA_SUCCESS);
  }
};

template <class T = float>
std::vector<T> read(const oa_array* array) {
  std::size_t bytes = 0;
  EXPECT_EQ(oa_array_bytes(array, &bytes), OA_SUCCESS);
  std::vector<T> values(bytes / sizeof(T));
  EXPECT_EQ(oa_array_to_host(array, values.data(), bytes), OA_SUCCESS) << oa_last_error();
  return values;
}

OA_BACKEND_SUITE(CApi);

TEST_P(CApi, CallsFunctionsByNameWithOptions) {
  const Floats x({1, 2, 3, 4, 5, 6}, {2, 3});
  ArrayHandle squares;
  OK(oa_apply2("multiply", x, x, &squares.raw));
  const Values arguments;
  OK(oa_values_add_array(arguments, nullptr, squares));
  OK(oa_values_add_int(arguments, "axis", -1));
  OK(oa_values_add_bool(arguments, "keepdims", 1));
  ArrayHandle sums;
  OK(oa_apply("sum", arguments, &sums.raw));
  EXPECT_EQ(read(sums), (std::vector<float>{14, 77}));
  std::size_t rank = 0;
  std::int64_t extent = 0;
  OK(oa_array_rank(sums, &rank));
  OK(oa_array_extent(sums, -1, &extent));
  EXPECT_EQ(std::pair(rank, extent), std::pair(std::size_t{2}, std::int64_t{1}));

  oa_device* own = nullptr;
  const char* id = nullptr;
  OK(oa_array_device(sums, &own));
  OK(oa_device_text(own, "id", &id));
  EXPECT_EQ(id, device().id());
}

TEST_P(CApi, GivesSeveralResultsAndPlainOnes) {
  const Floats x({2, 1, 2}, {3});
  const Values list;
  OK(oa_values_add_array(list, nullptr, x));
  ArrayHandle counts;
  FAILS(oa_apply("unique_counts", list, &counts.raw), OA_TYPE_ERROR, "oa_apply_any");
  OK(oa_apply_any("unique_counts", list, list));
  OK(oa_values_get_array(list, 1, &counts.raw));
  EXPECT_EQ(read<std::int64_t>(counts), (std::vector<std::int64_t>{1, 2}));
  OK(oa_apply_any("result_type", list, list));
  std::int64_t dtype = 0;
  OK(oa_values_get_int(list, 0, &dtype));
  EXPECT_EQ(dtype, OA_FLOAT64);
  FAILS(oa_values_get_int(list, 1, &dtype), OA_INDEX_ERROR, "no entry 1 among 1");
}

TEST_P(CApi, ReadsAndWritesThroughAnIndex) {
  const Floats x({1, 2, 3, 4}, {2, 2});
  const Values index;
  OK(oa_values_add_slice(index, INT64_MIN, INT64_MIN, -1));
  OK(oa_values_add_int(index, nullptr, 0));
  ArrayHandle column;
  OK(oa_array_get(x, index, &column.raw));
  EXPECT_EQ(read(column), (std::vector<float>{3, 1}));

  ArrayHandle mask;
  OK(oa_apply2("greater", x, Floats({2}, {}), &mask.raw));
  OK(oa_values_clear(index));
  OK(oa_values_add_array(index, nullptr, mask));
  OK(oa_array_set(x, index, Floats({0}, {})));
  EXPECT_EQ(read(column), (std::vector<float>{0, 1}));
}

TEST_P(CApi, SharesMemory) {
  std::vector<float> values{1, 2};
  const std::int64_t extent = 2;
  ArrayHandle wrapped;
  ArrayHandle alias;
  DLManagedTensorVersioned* tensor = nullptr;
  OK(oa_array_wrap(values.data(), 8, OA_FLOAT32, 1, &extent, &wrapped.raw));
  OK(oa_array_to_dlpack(wrapped, &tensor));
  OK(oa_array_from_dlpack(tensor, &alias.raw));
  values[0] = 7;
  EXPECT_EQ(read(alias), values);
}

TEST_P(CApi, RunsEveryKindOfKernel) {
  const Floats x({1, 2, 3}, {3});
  const Values only;
  OK(oa_values_add_array(only, nullptr, x));
  KernelHandle twice;
  KernelHandle running;
  KernelHandle total;
  OK(oa_kernel_new("elementwise", Values{"float* x", "x[i] *= 2;"}, &twice.raw));
  OK(oa_kernel_new("scan", Values{"float", "0", "a + b"}, &running.raw));
  OK(oa_kernel_new("reduction", Values{"const float* x", "float", "0", "x[i]", "a + b"},
                   &total.raw));
  OK(oa_kernel_launch(twice, only, nullptr));
  OK(oa_kernel_launch(running, only, nullptr));
  EventHandle event;
  OK(oa_kernel_launch(total, only, &event.raw));
  const Values results;
  double number = 0;
  OK(oa_event_wait(event, results));
  OK(oa_values_get_real(results, 0, &number));
  EXPECT_EQ(number, 2 + 6 + 12);

  KernelHandle native;
  EventHandle called;
  OK(oa_kernel_new("native", Values{"float last(const float* x) { return x[2]; }", "last"},
                   &native.raw));
  OK(oa_kernel_launch(native, only, &called.raw));
  OK(oa_event_wait(called, results));
  OK(oa_values_get_real(results, 0, &number));
  EXPECT_EQ(number, 12);
}

TEST_P(CApi, AGridKernelFillsHostMemoryAndCallsBack) {
  KernelHandle kernel;
  OK(oa_kernel_new(
      "grid",
      Values{"kernel void f(global int* x, int k) { x[get_global_id(0)] = k * get_global_id(0); }"},
      &kernel.raw));
  std::vector<std::int32_t> values(4);
  const Values arguments;
  OK(oa_values_add_memory(arguments, "out", values.data(), 4, OA_INT32));
  OK(oa_values_add_int(arguments, nullptr, 3));
  FAILS(oa_kernel_launch(kernel, arguments, nullptr), OA_TYPE_ERROR, "needs a grid");
  OK(oa_values_add_int(arguments, "grid", 4));
  OK(oa_values_add_bool(arguments, "blocking", 0));
  EventHandle event;
  EventHandle after;
  OK(oa_kernel_launch(kernel, arguments, &event.raw));
  const oa_callback mark = [](void* context, oa_result result, const char* message) {
    if (result == OA_SUCCESS && *message == '\0') ++*static_cast<std::int32_t*>(context);
  };
  OK(oa_event_then(event, mark, values.data(), &after.raw));
  OK(oa_event_wait(after, nullptr));
  EXPECT_EQ(values, (std::vector{1, 3, 6, 9}));
}

TEST(CApiErrors, EachKindHasItsCodeAndLeavesTheOutputAlone) {
  const Floats x({1, 2, 3}, {3});
  oa_array* result = nullptr;
  FAILS(oa_apply2("add", x, Floats({1, 2}, {2}), &result), OA_SHAPE_ERROR, "add", "(3,)");
  FAILS(oa_apply1("bitwise_invert", x, &result), OA_TYPE_ERROR, "float32");
  FAILS(oa_apply1("sine", x, &result), OA_VALUE_ERROR, "'sine'");
  FAILS(oa_apply1("add", x, &result), OA_TYPE_ERROR, "x2 is missing");
  FAILS(oa_apply("load", Values{"/no/such/file"}, &result), OA_FILE_ERROR, "/no/such/file");
  FAILS(oa_array_from_host(&result, 8, 77, 0, nullptr, &result), OA_TYPE_ERROR, "77");
  FAILS(oa_array_from_host(&result, 8, OA_INT8, 0, nullptr, &result), OA_SHAPE_ERROR, "not 8");
  EXPECT_EQ(result, nullptr);
  std::int64_t extent = 0;
  FAILS(oa_array_extent(x, 1, &extent), OA_AXIS_ERROR, "axis 1");
  oa_device* device = nullptr;
  FAILS(oa_device_open("opnemp", &device), OA_DEVICE_ERROR, "opnemp");
  oa_kernel* kernel = nullptr;
  FAILS(oa_kernel_new("grid", Values{"kernel void f("}, &kernel), OA_COMPILE_ERROR, "source:1");
}

TEST(CApiErrors, ANullPointerIsNamed) {
  const Floats x({1}, {});
  oa_array* result = nullptr;
  FAILS(oa_apply1("sin", nullptr, &result), OA_VALUE_ERROR, "oa_apply1: x is null");
  FAILS(oa_apply1(nullptr, x, &result), OA_VALUE_ERROR, "function is null");
  FAILS(oa_apply1("sin", x, nullptr), OA_VALUE_ERROR, "result is null");
  FAILS(oa_array_to_host(x, nullptr, 4), OA_VALUE_ERROR, "data is null");
  FAILS(oa_values_add_int(nullptr, nullptr, 1), OA_VALUE_ERROR, "values is null");
  FAILS(oa_kernel_launch(nullptr, Values(), nullptr), OA_VALUE_ERROR, "kernel is null");
  FAILS(oa_event_wait(nullptr, nullptr), OA_VALUE_ERROR, "event is null");
  FAILS(oa_device_set_default(nullptr), OA_VALUE_ERROR, "device is null");
}

TEST(CApiErrors, EachThreadHasItsOwnMessage) {
  int dtype = 0;
  FAILS(oa_dtype_find("mine", &dtype), OA_TYPE_ERROR, "mine");
  std::thread([&] {
    EXPECT_STREQ(oa_last_error(), "");
    FAILS(oa_dtype_find("theirs", &dtype), OA_TYPE_ERROR, "theirs");
  }).join();
  EXPECT_TRUE(mentions(oa_last_error(), {"mine"}));
}

}  // namespace
}  // namespace omniarray::test
