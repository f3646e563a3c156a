#include "inputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <system_error>

namespace bench {
namespace {

using oa::Array;

/// Draws on `serial`, which has every type and compiles nothing, and then moves the result.
class Draws {
 public:
  explicit Draws(std::int64_t size) : size_(size) {}

  /// Values in [low, high). Integers and bools round down. Imaginary parts spread as far about 0.
  Array between(double low, double high, oa::DType dtype) {
    const Array values = next() * (high - low) + low;
    if (!is_complex(dtype)) return placed(values, dtype);
    return placed(make_complex(values, (next() - 0.5) * (high - low)), dtype);
  }

  Array typical(oa::DType dtype) {
    if (dtype == oa::bool_) return between(0, 2, dtype);
    return is_integral(dtype) ? between(-1000, 1000, dtype) : between(-4, 4, dtype);
  }

  [[nodiscard]] Array ramp(oa::DType dtype) const {
    const double half = is_integral(dtype) ? 1000 : 4;
    const Array steps = oa::arange(size_, oa::float64, host_);
    return placed(steps * (2 * half / static_cast<double>(size_)) - half, dtype);
  }

 private:
  static bool is_integral(oa::DType dtype) {
    return dtype == oa::bool_ || oa::isdtype(dtype, oa::DTypeKind::integral);
  }

  /// NumPy's RandomState gives the same words.
  Array next() {
    std::vector<std::uint32_t> words(size_);
    std::ranges::generate(words, std::ref(engine_));
    return oa::asarray(words, {size_}, host_) * 0x1p-32;
  }

  static Array placed(const Array& values, oa::DType dtype) {
    Array result =
        astype(is_integral(dtype) ? floor(values) : values, dtype).to(oa::default_device());
    result.wait();
    return result;
  }

  std::int64_t size_;
  oa::Device host_{"serial"};
  std::mt19937 engine_{1};  // NOLINT(cert-msc51-cpp)
};

std::filesystem::path new_file() {
  std::string name = std::filesystem::temp_directory_path() / "oa-bench-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), name);
  close(descriptor);
  return name;
}

}  // namespace

Inputs::Inputs(oa::DType type, std::int64_t size)
    : dtype(type), n(size), rows(size > 1000 ? 1000 : 25), columns(n / rows) {
  Draws draws(n);
  x = draws.typical(dtype);
  y = draws.typical(dtype);
  z = draws.typical(dtype);
  positive = draws.between(1, 8, dtype);
  small = draws.between(-0.4, 0.4, dtype);
  near_one = draws.between(0.99, 1.01, dtype);
  sorted = draws.ramp(dtype);
  matrix = reshape(x, {rows, columns});
  other_matrix = reshape(y, {rows, columns});
  row = x[oa::slice(0, columns)];
  column = x[oa::slice(0, rows)];

  mask = draws.typical(oa::bool_);
  indices = draws.between(0, static_cast<double>(n), oa::int64);
  permutation = oa::arange(n) * 7919 % n;
  permutation.wait();
  column_indices =
      reshape(draws.between(0, static_cast<double>(columns), oa::int64), {rows, columns});
  labels = draws.between(0, 256, oa::int64);
  counts = draws.between(0, 3, oa::int32);

  bytes.resize(n * item_size(dtype));
  x.read(bytes);
  if (dtype == oa::float32) {
    file = new_file();
    save(file, x);
  }
}

Inputs::~Inputs() {
  std::error_code ignored;
  std::filesystem::remove(file, ignored);
}

Scratch::Scratch(const Inputs& inputs)
    : x(oa::from_bytes(inputs.bytes, {inputs.n}, inputs.dtype)),
      matrix(reshape(x, {inputs.rows, inputs.columns})),
      bytes(inputs.bytes) {}

const Inputs& inputs_for(oa::DType dtype, std::int64_t size) {
  static std::map<std::pair<oa::DType, std::int64_t>, Inputs> made;
  return made.try_emplace({dtype, size}, dtype, size).first->second;
}

}  // namespace bench
