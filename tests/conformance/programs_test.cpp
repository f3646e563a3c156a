// Seeded random programs, run by the lazy library and by the eager model side by side.
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "conformance/programs/program.hpp"
#include "support/backends.hpp"
#include "support/capabilities.hpp"

namespace omniarray::test {
namespace {

// While it lives, a crash prints the text before it goes on to the earlier handler.
class CrashNote {
 public:
  explicit CrashNote(const std::string& text) {
    text_ = &text;
    // The crash may be an overflow of the usual stack.
    static std::array<char, 1 << 17> spare;
    const stack_t stack = {.ss_sp = spare.data(), .ss_size = spare.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_flags = SA_ONSTACK;
    action.sa_handler = print;
    for (const int number : signals) sigaction(number, &action, &earlier_[number]);
  }
  ~CrashNote() { restore(); }
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;

 private:
  static void restore() {
    for (const int number : signals) sigaction(number, &earlier_[number], nullptr);
  }

  // On return the fault happens again.
  static void print(int) {
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, text_->data(), text_->size());
    restore();
  }

  static constexpr std::array signals = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
  static inline struct sigaction earlier_[NSIG];
  static inline const std::string* text_ = nullptr;
};

class RandomPrograms : public BackendTest {
 protected:
  // `cost` divides the number of programs, for a recipe that is that much slower than the others.
  void check(Recipe recipe, int cost = 1) {
    for (const DType dtype : all_dtypes) {
      if (!device().supports(dtype)) recipe.lacking.push_back(dtype);
    }
    // Each program brings a backend that compiles a dozen kernels or more.
    const bool is_asked = environment_number("OMNIARRAY_TEST_EXHAUSTIVE") == 1;
    const int usual = (device().backend() == "serial" ? 400 : 1) * (is_asked ? 12 : 1);
    const std::int64_t asked = environment_number("OMNIARRAY_TEST_PROGRAMS").value_or(usual);
    const std::int64_t count = std::max(asked / cost, std::min<std::int64_t>(asked, 12));
    const std::int64_t first = environment_number("OMNIARRAY_TEST_SEED").value_or(0);
    for (std::int64_t seed = first; seed < first + count; ++seed) {
      const auto heading = fmt::format("OMNIARRAY_TEST_SEED={} OMNIARRAY_TEST_PROGRAMS=1\n", seed);
      std::string last_failure;
      const auto fails = [&](const Program& program) {
        const std::string text = heading + program.text();
        const CrashNote note(text);
        const std::optional<std::string> failure = program.failure();
        if (failure) last_failure = *failure;
        return failure.has_value();
      };
      const Program program(recipe, seed);
      if (!fails(program)) continue;
      const Program simplest = shrunk(recipe, program, fails, std::chrono::seconds(20));
      const bool repeats = fails(simplest);
      FAIL() << heading << simplest.text() << (repeats ? "" : "It does not always fail. ")
             << last_failure;
    }
  }
};
OA_INSTANTIATE_FOR_BACKENDS(RandomPrograms);

const std::vector<Shape> small_shapes = {{7},       {12},   {4, 4},    {5, 5},
                                         {3, 3, 3}, {4, 6}, {2, 3, 4}, {1, 5}};
const std::vector<Shape> large_shapes = {{260, 260}, {70001}, {41, 41, 41}, {17001, 4}, {3, 23000}};

// The same few structures recur with different aliasing, which tries the plan cache.
TEST_P(RandomPrograms, SimpleWritesOfOneType) {
  check({.shapes = {{6}, {4, 4}},
         .dtypes = {int32},
         .families = {&arithmetic},
         .depth = 1,
         .statements = 14});
}

TEST_P(RandomPrograms, ViewsAndWrites) {
  check({.shapes = small_shapes, .families = {&arithmetic}});
}

TEST_P(RandomPrograms, NestedFolds) { check({.shapes = small_shapes, .depth = 3}); }

TEST_P(RandomPrograms, TheWholeLibrary) {
  check({.shapes = small_shapes,
         .dtypes = every_dtype,
         .families = whole_library,
         .statements = exhaustive() ? 24 : 12});
}

TEST_P(RandomPrograms, TheWholeLibraryStepByStep) {
  check({.shapes = small_shapes,
         .dtypes = every_dtype,
         .families = whole_library,
         .depth = 1,
         .fuses = false,
         .statements = exhaustive() ? 24 : 8},
        2);
}

TEST_P(RandomPrograms, WrappedHostMemory) {
  if (!device().offers("wrapping")) return skip_for_lack_of("wrapping");
  check({.shapes = small_shapes, .dtypes = {int32}, .depth = 1, .wraps = true, .statements = 16},
        2);
}

TEST_P(RandomPrograms, WritesByACustomKernel) {
  check({.shapes = {{6}, {4, 4}},
         .dtypes = {int32},
         .families = {&arithmetic},
         .depth = 1,
         .launches = true,
         .statements = 14},
        20);
}

TEST_P(RandomPrograms, NothingReadUntilTheEnd) {
  check({.shapes = small_shapes, .reads = false, .statements = exhaustive() ? 60 : 20}, 2);
}

TEST_P(RandomPrograms, GraphsTooLongForOneKernel) {
  if (device().backend() != "serial") GTEST_SKIP() << "one program is hundreds of long kernels";
  check({.shapes = small_shapes,
         .dtypes = {int64, int32},
         .families = {&arithmetic},
         .depth = 3,
         .reads = false,
         .writes = false,
         .statements = 300},
        10);
}

TEST_P(RandomPrograms, SeveralBlocks) {
  check({.shapes = {{1100}, {37, 37}, {11, 11, 11}, {300, 5}}, .families = whole_library}, 5);
}

TEST_P(RandomPrograms, LargeViewsAndWrites) {
  check({.shapes = large_shapes,
         .dtypes = {int32, float64},
         .families = {&arithmetic},
         .depth = 1,
         .statements = 14},
        25);
}

TEST_P(RandomPrograms, TheWholeLibraryOnLargeArrays) {
  check({.shapes = large_shapes, .families = whole_library, .statements = 16}, 40);
}

}  // namespace
}  // namespace omniarray::test
