// Calling native functions in C and C++.
#include <sys/wait.h>
#include <unistd.h>

#include <complex>
#include <thread>

#include "native.hpp"

namespace omniarray::test {
namespace {

using Integers = std::vector<std::int64_t>;

using NativeCalls = NativeTest<Language::c, Language::cpp>;
OA_INSTANTIATE_FOR_BACKENDS(NativeCalls);
using NativeProcess = NativeTest<Language::c>;
OA_INSTANTIATE_FOR_SERIAL(NativeProcess);

TEST_P(NativeCalls, ADescriptorHasByteStrides) {
  const NativeFunction describe(R"(
    #include <omniarray/abi/types.h>
    int describe(const oa_array_descriptor* x, int64_t* facts) {
      int n = 0;
      facts[n++] = x->rank, facts[n++] = x->size, facts[n++] = x->item_size;
      facts[n++] = x->dtype, facts[n++] = x->contiguity;
      for (unsigned i = 0; i < x->rank; ++i) facts[n++] = x->shape[i];
      for (unsigned i = 0; i < x->rank; ++i) facts[n++] = x->byte_strides[i];
      return n;
    })",
                                "describe");
  const auto facts_of = [&](const Array& x) {
    Integers facts(16);
    facts.resize(describe(x, out(facts)).value<int>());
    return facts;
  };
  EXPECT_EQ(facts_of(zeros({4, 5}, float32)),
            (Integers{2, 20, 4, OA_FLOAT32, OA_C_CONTIGUOUS, 4, 5, 20, 4}));
  EXPECT_EQ(facts_of(zeros({3, 4, 5}, float64)),
            (Integers{3, 60, 8, OA_FLOAT64, OA_C_CONTIGUOUS, 3, 4, 5, 160, 40, 8}));
  EXPECT_EQ(facts_of(zeros({4, 5}, float32).T()),
            (Integers{2, 20, 4, OA_FLOAT32, OA_FORTRAN_CONTIGUOUS, 5, 4, 4, 20}));
}

TEST_P(NativeCalls, AddsViewsThroughTheirStrides) {
  // The descriptors are const, but the elements behind them are not.
  const NativeFunction add(R"(
    #define AT(a, i, j) \
      *(float*)((char*)a->address + i * a->byte_strides[0] + j * a->byte_strides[1])
    void add(const oa_array_descriptor* x, const oa_array_descriptor* y,
             const oa_array_descriptor* z) {
      for (int i = 0; i < z->shape[0]; ++i)
        for (int j = 0; j < z->shape[1]; ++j) AT(z, i, j) = AT(x, i, j) + AT(y, i, j);
    })",
                           "add");
  const Array x = reshape(arange(20, float32), {5, 4});
  const Array y = reshape(arange(20, float32), {4, 5});
  const Array z = zeros({4, 5}, float32);
  add(x.T(), y, z);
  EXPECT_TRUE(holds(z[0], {0, 5, 10, 15, 20}));
  EXPECT_TRUE(holds(z[3], {18, 23, 28, 33, 38}));

  add(x.T(), broadcast_to(y[0], {4, 5}), flip(z));
  EXPECT_TRUE(holds(z[3], {20, 15, 10, 5, 0}));
}

TEST_P(NativeCalls, TakesHostMemoryInAndOut) {
  const std::vector<int> input{1, 2};
  for (const char* source :
       {"void add(const int* in, int* out) { out[0] = in[0] + in[1]; }",
        "void add(oa_array_descriptor* in, oa_array_descriptor* out) {"
        "  const int* x = in->address; *(int*)out->address = x[0] + x[in->size - 1]; }"}) {
    std::vector<int> output(1);
    NativeFunction(source, "add")(in(input), out(output));
    EXPECT_EQ(output, std::vector{3});
  }
}

TEST_P(NativeCalls, ReportsOnItsDescriptorThroughACallback) {
  const NativeFunction inspect(R"(
    enum verdict { ok, wrong_type, not_contiguous };
    enum verdict inspect(const oa_array_descriptor* x) {
      if (x->dtype != OA_FLOAT32) return wrong_type;
      return x->contiguity & OA_C_CONTIGUOUS ? ok : not_contiguous;
    })",
                               "inspect");
  const std::array<std::string, 3> verdicts{"ok", "wrong type", "not contiguous"};
  std::vector<std::string> reports;
  for (const Array& x : {ones({4, 5}, float32), ones({4, 5}, int32), ones({4, 5}, float32).T()}) {
    inspect.launch({x}, {.blocking = false})
        .then(
            [&](const oa::Outcome& outcome) { reports.push_back(verdicts.at(outcome.get<int>())); })
        .wait();
  }
  EXPECT_EQ(reports, std::vector(verdicts.begin(), verdicts.end()));
}

TEST_P(NativeCalls, ReadsTheSignatureOfC) {
  const NativeFunction mix(R"(
    #include <complex.h>
    #include <math.h>
    #include <stdbool.h>
    #include <stddef.h>
    typedef struct { char tag; double weight; } item;
    typedef float triple[3];
    #define INPUT(type, name) const type* restrict name
    static inline REAL mix(size_t n, const REAL m[n][n], bool flag, item one, INPUT(item, many),
                           const triple t, register unsigned char small, double complex z,
                           __attribute__((unused)) const void* anything, short (*rows)[2]) {
      rows[1][0] = small;
      return m[1][0] + flag + one.weight + many[1].weight + sqrt(t[2]) + cimag(z);
    })",
                           "mix", {.options = "-D REAL=double -Wall -Wextra -Werror"});
  struct Item {
    char tag;
    double weight;
  };
  const std::vector<Item> items{{'a', 0}, {'b', 2000}};
  const Array rows = zeros({2, 2}, int16);
  Arguments arguments{2,         asarray({1.0, 2.0, 30.0, 4.0}),
                      true,      by_value(Item{'c', 100}),
                      in(items), asarray<float>({0, 0, 16}),
                      200,       by_value(std::complex(0.0, 0.5)),
                      nullptr,   rows};
  EXPECT_EQ(mix.launch(arguments).value<double>(), 2135.5);
  EXPECT_TRUE(holds(rows, {0, 0, 200, 0}));

  arguments[6] = 256;
  OA_EXPECT_ERROR(mix.launch(arguments), ValueError, "mix", "'small'", "256");
  arguments[1] = ones({4}, float32);
  OA_EXPECT_ERROR(mix.launch(arguments), TypeError, "mix", "'m'", "float64", "float32");
  arguments[1] = out(ones({4}, float64));
  OA_EXPECT_ERROR(mix.launch(arguments), ValueError, "'m'", "never written");
}

TEST_P(NativeCalls, ReadsTheSignatureOfCpp) {
  const NativeFunction count(R"src(
    #include <array>
    #include <cstdint>
    #include <omniarray/abi/types.h>
    using namespace std;
    const char* decoy = R"(void count(int) {)";
    enum class Mode : uint8_t { off, on };
    namespace outer::inner {
    [[nodiscard]] auto count(const oa_array_descriptor& x, array<int, 2> pair, const double& scale,
                             int64_t& total, int, Mode mode = Mode::on) noexcept -> uint64_t {
      total += x.size * pair[1] * scale + static_cast<int>(mode);
      return 18'446'744'073'709'551'615U;
    }
    })src",
                             "count", in_cpp);
  const Array total = full({1}, 1000, int64);
  const Argument pair = by_value(std::array{0, 7});
  EXPECT_EQ(count(ones({2, 3}), pair, 0.5, total, 0, 1).value<std::uint64_t>(), UINT64_MAX);
  EXPECT_TRUE(holds(total, {1022}));
  OA_EXPECT_ERROR(count(ones({1}), pair, 1, total, 0, -1), ValueError, "'mode'", "-1");
  OA_EXPECT_ERROR(count(nullptr, pair, 1, total, 0, 0).wait(), TypeError, "'x'", "nullptr");
  OA_EXPECT_ERROR(count(ones({1}), pair, 1, total, 0.5, 0), ValueError, "'#5'");
}

TEST_P(NativeCalls, ReturnsEachKindOfValue) {
  const auto value_of = [](const std::string& type, const std::string& value) {
    return NativeFunction(type + " get(void) { return " + value + "; }", "get")().outcome().value;
  };
  EXPECT_EQ(value_of("_Bool", "1")->value(), Scalar(true).value());
  EXPECT_EQ(value_of("signed char", "-3")->value(), Scalar(-3).value());
  EXPECT_EQ(value_of("unsigned", "-1")->value(), Scalar(4294967295).value());
  EXPECT_EQ(value_of("float", "0.1f")->value(), Scalar(0.1F).value());
  EXPECT_FALSE(value_of("void", ""));
}

TEST_P(NativeCalls, WrapsIntegersAndRoundsEachOperation) {
  const NativeFunction exact(R"(
    int exact(int large, double a, double b) { return large + 1 < large && a * a - b * b == 0; })",
                             "exact");
  EXPECT_EQ(exact(INT32_MAX, 0.1, 0.1).value<int>(), 1);
}

TEST_P(NativeCalls, AnExceptionBecomesAnError) {
  const NativeFunction fussy(R"(
    #include <stdexcept>
    extern "C" int fussy(int n) {
      if (n == 1) throw std::domain_error("not one");
      if (n == 2) throw 2;
      return n;
    })",
                             "fussy", in_cpp);
  OA_EXPECT_ERROR(fussy(1).wait(), Error, "fussy", "not one");
  OA_EXPECT_ERROR(fussy(2).wait(), Error, "fussy", "std::exception");
  EXPECT_EQ(fussy(3).value<int>(), 3);
}

TEST_P(NativeCalls, FunctionsOfOneNameRunTheirOwnCode) {
  // The C library has a function of this name too.
  const NativeFunction first("int nice(int n) { return n + 1; }", "nice");
  const NativeFunction second("int nice(int n) { return n + 2; }", "nice");
  EXPECT_EQ(first(0).value<int>(), 1);
  EXPECT_EQ(second(0).value<int>(), 2);
}

NativeFunction team_counter() {
  return {R"(
    int team(int threads) {
      int count = 0;
      #pragma omp parallel num_threads(threads) reduction(+ : count)
      ++count;
      return count;
    })",
          "team"};
}

TEST_P(NativeCalls, UsesOpenMpFromAnyThread) {
  const NativeFunction team = team_counter();
  std::vector<std::jthread> callers;
  for (int threads = 1; threads <= 4; ++threads) {
    callers.emplace_back([&, threads] {
      EXPECT_EQ(team.launch({threads}, {.device = device()}).value<int>(), threads);
    });
  }
}

TEST_P(NativeProcess, UsesOpenMpAfterAFork) {
  const NativeFunction team = team_counter();
  ASSERT_EQ(team(3).value<int>(), 3);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(team(3).value<int>());
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 3) << status;
}

TEST_P(NativeProcess, KeepsItsFloatModeWhenFastMathIsLoaded) {
  const NativeFunction fast("float twice(float x) { return 2 * x; }", "twice",
                            {.options = "-ffast-math"});
  EXPECT_EQ(fast(2).value<float>(), 4);
  const volatile float tiny = 1e-30F;
  EXPECT_NE(std::bit_cast<std::uint32_t>(tiny * 1e-10F), 0U);
}

}  // namespace
}  // namespace omniarray::test
