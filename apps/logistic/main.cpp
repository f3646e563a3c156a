// oa-logistic: ten rounds of the logistic map modulo a prime, by two kernels and as array code.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <omniarray/omniarray.hpp>

#include "common/comparison.hpp"
#include "embedded/logistic.cl.hpp"

namespace oa = omniarray;
using apps::Phase;

namespace {

using Numbers = std::vector<std::int64_t>;

constexpr std::int64_t mu = 22;
constexpr std::int64_t p = 6700417;
constexpr int rounds = 10;
constexpr int group = 256;

Numbers starting_values(std::size_t n) {
  Numbers values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

apps::Timing with_plain_loop(std::int64_t n, Numbers& values) {
  apps::Stopwatch watch;
  values = starting_values(n);
  watch.end(Phase::arrays);
  for (std::int64_t& x : values) {
    for (int round = 0; round < rounds; ++round) x = mu * x * (x + 1) % p;
  }
  watch.end(Phase::execution);
  return watch.finish();
}

/// The kernels work on the program's own vectors, which a CPU device uses where they are.
apps::Timing with_kernel(const Numbers& expected, const std::string& name) {
  const std::int64_t n = std::ssize(expected);
  apps::Stopwatch watch(name + " kernel");
  {
    const oa::KernelSource source(std::string(embedded::logistic_cl),
                                  {.options = "-D T=long", .file_name = "logistic.cl"});
    const oa::GridKernel kernel = source.kernel(name);
    // Some drivers finish compiling at the first launch, so there is one with nothing to do.
    kernel(oa::Grid(group).in_groups(group), 0, nullptr, nullptr);
    watch.end(Phase::compile);

    const Numbers input = starting_values(n);
    Numbers output(n);
    watch.end(Phase::arrays);
    kernel(oa::Grid((n + group - 1) / group * group).in_groups(group), n, oa::in(input),
           oa::out(output));
    watch.end(Phase::execution);
    watch.verify([&] { return output == expected; });
  }
  return watch.finish();
}

apps::Timing with_arrays(const Numbers& expected) {
  apps::Stopwatch watch("array code");
  {
    oa::Array x = oa::arange(expected.size(), oa::int64);
    watch.end(Phase::arrays);
    for (int round = 0; round < rounds; ++round) x = mu * x * (x + 1) % p;
    x.wait();
    watch.end(Phase::execution);

    // Where the host can address the result, it is read in place.
    const auto* values = static_cast<const std::int64_t*>(x.descriptor().address);
    const Numbers copy = values == nullptr ? x.to_vector<std::int64_t>() : Numbers();
    if (values == nullptr) values = copy.data();
    watch.end(Phase::read_back);
    watch.verify([&] { return std::equal(expected.begin(), expected.end(), values); });
  }
  return watch.finish();
}

apps::Results run(std::int64_t n) {
  Numbers expected;
  return {fmt::format("{} rounds of {} * x * (x + 1) % {} on {} int64 values", rounds, mu, p, n),
          {with_plain_loop(n, expected), with_kernel(expected, "loop"),
           with_kernel(expected, "unrolled"), with_arrays(expected)}};
}

}  // namespace

int main(int argc, char** argv) {
  return apps::run_command(
      {.program = "oa-logistic",
       .description =
           "Iterates the logistic map with a loop kernel, an unrolled kernel and array code.",
       .size_help = "The number of values",
       .default_sizes = {1 << 25},
       .min_size = 1,
       .max_size = 1 << 29,  // the first round of a much larger value overflows even 64 bits
       .run = run},
      argc, argv);
}
