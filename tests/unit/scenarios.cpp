// Small applications, for tests that need a new process: `oa-test-scenarios NAME`. Each prints what
// it found. An exception goes to the standard error, with exit status 1.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <latch>
#include <map>
#include <omniarray/omniarray.hpp>
#include <thread>

#include "support/checks.hpp"
#include "support/processes.hpp"
#include "support/workloads.hpp"

namespace omniarray::test {
namespace {

// One kernel, large enough to be threaded.
void compute() {
  constexpr std::int64_t size = 1 << 20;
  if (sum(arange(size) * 2).item<std::int64_t>() != size * (size - 1)) {
    throw std::runtime_error("wrong value");
  }
}

void print_device() { fmt::print("{}", default_device().id()); }

void count_compiles(int rounds) {
  const Profile profile;
  for (int round = 0; round < rounds; ++round) compute();
  fmt::print("{} compiled", profile.report().compiles.size());
}

void print_digests() {
  for (const DType dtype : {float32, float64}) {
    for (const auto& [label, bytes] : order_sensitive_results(dtype)) {
      const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      fmt::print("{} {}: {:x}\n", name(dtype), label, std::hash<std::string_view>()(text));
    }
  }
}

/// Float sums by a user's combiner, in shapes that are cut in different ways.
void print_pattern_digests() {
  const ReductionKernel total({.parameters = "const float* x",
                               .type = "float",
                               .neutral = "0",
                               .map = "sin(x[i])",
                               .reduce = "a + b",
                               .axes = 0});
  const ScanKernel running({.type = "float", .neutral = "0", .combine = "a + b", .axis = 0});
  for (const Shape& shape : {Shape{1000003}, Shape{20011, 67}}) {
    const Array x = Model::noise(float32, shape, 1).upload();
    running(x);
    for (const Array& result : {x, total(x)}) {
      const std::vector<std::byte> bytes = bytes_of(result);
      const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      fmt::print("{:x}\n", std::hash<std::string_view>()(text));
    }
  }
}

void print_from_kernel() {
  GridKernel(R"(kernel void greet() {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) == 5) printf("%d %.1f ", (int)get_local_id(0), 2.5f);
  })")(Grid(8).in_groups(4));
  _exit(0);  // without flushing
}

void use_setters() {
  set_default_device(Device("openmp"));
  set_jit(Jit::always);
  set_compiler("c++");
  set_cache_dir("new-cache");
  set_profile("0");
  count_compiles(1);
  fmt::print(" on {}", default_device().id());
}

// Constructed before the library's own state, and so destroyed after it.
Array early_static;

void leave_static_arrays() {
  early_static = asarray({1, 2, 3});
  static const Array pending = early_static + 1;
  static const Array running = arange(1 << 20) * 2;
  eval(running);
}

void ignore_signal(int) {}

void print_changed_handlers() {
  const std::vector<int> signals = {SIGINT, SIGTERM, SIGFPE, SIGSEGV, SIGPIPE, SIGUSR1, SIGCHLD};
  for (const int number : signals) std::signal(number, ignore_signal);
  compute();
  for (const int number : signals) {
    if (std::signal(number, SIG_DFL) != ignore_signal) fmt::print("signal {} changed\n", number);
  }
}

// Each child must compute the right value, or be refused with an error that mentions the fork.
void fork_while_computing() {
  compute();
  const std::jthread busy([](const std::stop_token& stop) {
    while (!stop.stop_requested()) compute();
  });
  for (int round = 0; round < 10; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      try {
        compute();
      } catch (const DeviceError& error) {
        _exit(std::string_view(error.what()).find("fork") != std::string_view::npos ? 2 : 1);
      }
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (!WIFEXITED(status) || WEXITSTATUS(status) == 1) {
      throw std::runtime_error(fmt::format("the child ended with wait status {}", status));
    }
  }
}

// The threads that are neither the main one nor one of eight callers.
void count_workers() {
  constexpr int callers = 8;
  std::latch computed(callers);
  std::latch counted(1);
  std::vector<std::jthread> threads(callers);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 10; ++round) compute();
      computed.count_down();
      counted.wait();
    });
  }
  computed.wait();
  fmt::print("{}", thread_count() - 1 - callers);
  counted.count_down();
}

void print_loaded_libraries() {
  compute();
  fmt::print("{}", read_text("/proc/self/maps"));
}

void upload_compute_and_download() { fmt::print("{}", sum(asarray({1, 2, 3})).item<int>()); }

int run(const std::string& name) {
  const std::map<std::string, void (*)()> scenarios = {
      {"device", print_device},
      {"once", [] { count_compiles(1); }},
      {"often", [] { count_compiles(300); }},
      {"digests", print_digests},
      {"pattern digests", print_pattern_digests},
      {"printf", print_from_kernel},
      {"setters", use_setters},
      {"statics", leave_static_arrays},
      {"signals", print_changed_handlers},
      {"fork", fork_while_computing},
      {"workers", count_workers},
      {"libraries", print_loaded_libraries},
      {"transfers", upload_compute_and_download},
  };
  try {
    scenarios.at(name)();
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}

}  // namespace
}  // namespace omniarray::test

int main(int argc, char** argv) { return omniarray::test::run(argc == 2 ? argv[1] : ""); }
