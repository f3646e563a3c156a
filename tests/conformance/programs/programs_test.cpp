// Seeded random programs, run by the lazy library and by the eager model side by side.
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "conformance/programs/terms.hpp"
#include "support/backends.hpp"
#include "support/functions.hpp"

namespace omniarray::test {
namespace {

struct Compound {
  const char* symbol;
  const char* function;
  void (*apply)(const Array&, const Operand&);
};

class Program {
 public:
  Program(const Recipe& recipe, std::uint64_t seed)
      : recipe_(recipe),
        terms_(recipe, seed),
        text_(fmt::format("OMNIARRAY_TEST_SEED={} OMNIARRAY_TEST_PROGRAMS=1\n", seed)) {}

  // Throws at the first difference.
  void run() {
    for (int i = 0; i < 2; ++i) define(terms_.fresh());
    for (int i = 0; i < recipe_.statements; ++i) statement();
    // Each drop changes what is live for the reads that follow.
    while (!terms_.variables.empty()) {
      const int last = any_variable();
      read(terms_.variables[last]);
      drop(last);
    }
  }

  // The settings that repeat it, and what has run so far, as C++ that can be pasted into a test.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  // Few variables make it likely that statements meet in one storage.
  static constexpr std::size_t most_variables = 6;

  int any_variable() { return terms_.below(std::ssize(terms_.variables)); }
  void log(const std::string& line) { text_ += "  " + line + "\n"; }

  void statement() {
    while (terms_.variables.size() > most_variables) drop(any_variable());
    const int choice = terms_.below(recipe_.reads ? 24 : 20);
    if (choice < 5) return define(terms_.expression());
    if (choice < 7) return define(terms_.viewed(terms_.variable()));
    if (choice < 8) return define(terms_.fresh());
    if (choice < 10) return rebind();
    if (choice < 18) return recipe_.writes ? write() : rebind();
    if (choice < 19 && recipe_.folds) return keyed_sums();
    if (choice < 20) {
      if (terms_.variables.size() > 2) drop(any_variable());
    } else if (choice < 22) {
      evaluate();
    } else {
      read(terms_.viewed(terms_.variable()));
    }
  }

  void define(Term term) {
    const std::string variable = fmt::format("v{}", defined_++);
    log(fmt::format("Array {} = {};  // {}", variable, term.text,
                    describe(term.dtype(), term.shape())));
    term.text = variable;
    terms_.variables.push_back(std::move(term));
  }

  void drop(int which) {
    log(terms_.variables[which].text + " = {};");
    terms_.variables.erase(terms_.variables.begin() + which);
  }

  void rebind() {
    Term& variable = terms_.variables[any_variable()];
    Term next = terms_.built_on(variable);
    log(fmt::format("{} = {};", variable.text, next.text));
    next.text = variable.text;
    variable = std::move(next);
  }

  // Most sources come from the target's own array, where they can overlap it.
  Term source_for(const Term& whole, const Term& target) {
    const int choice = terms_.below(6);
    return terms_.fitted(choice == 0   ? whole
                         : choice == 1 ? terms_.built_on(target)
                         : choice == 2 ? terms_.built_on(whole)
                         : choice == 3 ? terms_.variable()
                                       : terms_.expression(),
                         target.shape());
  }

  void write() {
    const Term whole = terms_.variable();
    const Term target = terms_.viewed(whole);
    if (!target.writable) return;
    const auto& [model, array] = target.value;
    if (terms_.one_in(8)) {
      const int number = terms_.below(100);
      log(fmt::format("{}.assign({});", target.text, number));
      array.assign(number);
      return model.assign(Model::scalar(number, model.dtype()));
    }
    Term source = source_for(whole, target);
    if (model.dtype() == bool_ || terms_.one_in(2)) {
      log(fmt::format("{}.assign({});", target.text, source.text));
      array.assign(source.value.array);
      return model.assign(source.value.model);
    }
    if (kind_of(promoted(model.dtype(), source.dtype())) != kind_of(model.dtype())) {
      source = cast(source, model.dtype());
    }
    const Compound add = {"+=", "add", &omniarray::operator+= };
    const Compound subtract = {"-=", "subtract", &omniarray::operator-= };
    const Compound multiply = {"*=", "multiply", &omniarray::operator*= };
    const auto compound = terms_.pick<Compound>({add, add, subtract, subtract, multiply});
    log(fmt::format("{} {} {};", target.text, compound.symbol, source.text));
    compound.apply(array, source.value.array);
    model.assign(function(compound.function)(model, source.value.model));
  }

  // Two sums by one key, which may share a kernel.
  void keyed_sums() {
    const Term x = terms_.variable();
    if (x.ndim() == 0 || x.size() == 0) return;
    define(terms_.indices(x.shape()[0]));
    const Term keys = terms_.variables.back();
    for (int i = 0; i < 2; ++i) define(terms_.scattered(x, keys));
  }

  void evaluate() {
    std::vector<Array> arrays;
    std::vector<std::string> names;
    for (const Term& variable : terms_.variables) {
      if (terms_.one_in(3)) continue;
      arrays.push_back(variable.value.array);
      names.push_back(variable.text);
    }
    log(fmt::format("eval({});", fmt::join(names, ", ")));
    eval(arrays);
  }

  void read(const Term& term) {
    log(fmt::format("Model::download({});", term.text));
    const testing::AssertionResult result = matches(term.value.array, term.value.model);
    if (!result) throw std::runtime_error(result.message());
  }

  const Recipe& recipe_;
  TermSource terms_;
  std::string text_;
  int defined_ = 0;
};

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
  void check(const Recipe& recipe, int cost = 1) {
    // Each program brings a backend that compiles a dozen kernels or more.
    const int usual = device().backend() == "serial" ? 2000 : exhaustive() ? 12 : 1;
    const std::int64_t asked = environment_number("OMNIARRAY_TEST_PROGRAMS").value_or(usual);
    const std::int64_t count = std::max(asked / cost, std::min<std::int64_t>(asked, 12));
    const std::int64_t first = environment_number("OMNIARRAY_TEST_SEED").value_or(0);
    int failures = 0;
    for (std::int64_t seed = first; seed < first + count && failures < 3; ++seed) {
      Program program(recipe, seed);
      const CrashNote note(program.text());
      try {
        program.run();
      } catch (const std::exception& error) {
        ++failures;
        ADD_FAILURE() << program.text() << error.what();
      }
    }
  }
};
OA_INSTANTIATE_FOR_BACKENDS(RandomPrograms);

const std::vector<Shape> small_shapes = {{4, 4},    {5, 5}, {7},       {12},
                                         {3, 3, 3}, {4, 6}, {2, 3, 4}, {1, 5}};
const std::vector<Shape> large_shapes = {{260, 260}, {70001}, {41, 41, 41}, {17001, 4}, {3, 23000}};

// The same few structures recur with different aliasing, which tries the plan cache.
TEST_P(RandomPrograms, SimpleWritesOfOneType) {
  check({.shapes = {{4, 4}, {6}}, .dtypes = {int32}, .depth = 1, .folds = false, .statements = 14});
}

TEST_P(RandomPrograms, ViewsAndWrites) { check({.shapes = small_shapes, .folds = false}); }

TEST_P(RandomPrograms, EveryOperation) { check({.shapes = small_shapes, .depth = 3}); }

TEST_P(RandomPrograms, NothingReadUntilTheEnd) {
  check({.shapes = small_shapes, .reads = false, .statements = exhaustive() ? 60 : 20}, 2);
}

TEST_P(RandomPrograms, GraphsTooLongForOneKernel) {
  if (device().backend() != "serial") GTEST_SKIP() << "one program is hundreds of long kernels";
  check({.shapes = small_shapes,
         .dtypes = {int64, int32},
         .depth = 3,
         .folds = false,
         .reads = false,
         .writes = false,
         .statements = 300},
        10);
}

TEST_P(RandomPrograms, SeveralBlocks) {
  check({.shapes = {{37, 37}, {1100}, {11, 11, 11}, {300, 5}}}, 5);
}

TEST_P(RandomPrograms, LargeViewsAndWrites) {
  check({.shapes = large_shapes,
         .dtypes = {int32, float64},
         .depth = 1,
         .folds = false,
         .statements = 14},
        25);
}

TEST_P(RandomPrograms, EveryOperationOnLargeArrays) {
  check({.shapes = large_shapes, .statements = 16}, 40);
}

}  // namespace
}  // namespace omniarray::test
