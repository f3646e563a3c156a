// Small applications with custom kernels, run as those of scenarios.cpp are.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <omniarray/omniarray.hpp>

namespace omniarray::test {
namespace {

const LaunchOptions non_blocking{.blocking = false};

GridKernel increment() {
  return GridKernel("kernel void increment(global int* x) { x[get_global_id(0)] += 1; }");
}

NativeFunction nap() {
  return {"#include <unistd.h>\nvoid nap(int* x) { usleep(300000); x[0] = 7; }", "nap"};
}

void return_with_launches_pending() {
  static const GridKernel kernel = increment();
  const Array x = zeros({4}, int32);
  nap().launch({x}, non_blocking);
  kernel.launch(4, {x}, non_blocking).then([x](const Outcome&) {
    fmt::print("{}", x[0].item<int>());
  });
}

void print_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    fmt::print("{}\n", error.what());
  }
}

void fork_with_a_launch_pending() {
  const GridKernel kernel = increment();
  kernel.compile();
  const Array x = zeros({4}, int32);
  const Event event = nap().launch({x}, non_blocking);
  if (fork() == 0) {
    alarm(20);
    print_error([&] { x.wait(); });
    print_error([&] { event.wait(); });
    const Array y = zeros({4}, int32);
    kernel.launch(4, {y}, non_blocking).then([&](const Outcome&) {
      fmt::print("child {}\n", y[0].item<int>());
    });
    synchronize();
    return;
  }
  int status = 0;
  wait(&status);
  fmt::print("status {}, parent {}\n", status, x[0].item<int>());
}

void ask_for_a_compiler() {
  const Support support = can_compile(Language::opencl_c);
  fmt::print("{}: {}\n", static_cast<bool>(support), support.cure);
  const Array x = zeros({4}, int32);
  print_error([&] { increment()(4, x); });
  print_error([&] { ElementwiseKernel("int* x", "x[i] = 1;")(x); });
}

void run_off_the_end() {
  print_error([] { increment()(5, zeros({4}, int32)); });
}

void print_digests() {
  random::Generator generator(1);
  const Array x = generator.normal({3, 400009}, float32);
  const Array y = zeros_like(x);
  ElementwiseKernel("float* y, const float* x", "y[i] = exp(sin(x[i]));")(y, x);
  ScanKernel({.type = "float", .neutral = "0", .combine = "a + b", .axis = 1})(y);
  const ReductionKernel total({.parameters = "const float* x",
                               .type = "float",
                               .neutral = "0",
                               .map = "x[i]",
                               .reduce = "a + b"});
  fmt::print("{:a} {:a}", total(x).item<float>(), total(y).item<float>());
}

}  // namespace
}  // namespace omniarray::test

int main(int argc, char** argv) {
  using namespace omniarray::test;
  const std::map<std::string, void (*)()> scenarios = {{"exit", return_with_launches_pending},
                                                       {"fork", fork_with_a_launch_pending},
                                                       {"compiler", ask_for_a_compiler},
                                                       {"overrun", run_off_the_end},
                                                       {"digests", print_digests}};
  scenarios.at(argc == 2 ? argv[1] : "")();
}
