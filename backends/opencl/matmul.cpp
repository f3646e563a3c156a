#include "matmul.hpp"

#include <algorithm>
#include <climits>
#include <omniarray/sdk/gpu/process.hpp>
#include <omniarray/sdk/shared_library.hpp>
#include <optional>

#include "guard.hpp"

namespace omniarray::opencl {
namespace {

using std::size_t;

constexpr const char* cure = "install CLBlast (libclblast1), or copy it beside the plugin";

/// What repays the seconds that CLBlast takes to build its program.
struct Threshold {
  double work;  ///< multiplications
  std::int64_t side;
};
constexpr Threshold on_gpu = {0x1p27, 32};
/// On PoCL it builds for over ten seconds, and then gains less than twofold, on large matrices
/// only.
constexpr Threshold on_cpu = {0x1p36, 1024};
/// A bound on what it pads each extent by.
constexpr std::int64_t padding = 256;

// CLBlast's C interface keeps these values and signatures, so the build needs no header.
constexpr int row_major = 101;
int transposition(const oa_matrices& matrices) { return matrices.is_transposed != 0 ? 112 : 111; }

cl_mem memory(oa_buffer* buffer) { return reinterpret_cast<cl_mem>(buffer); }

template <class Number>
class Routines {
 public:
  Routines(const sdk::SharedLibrary& library, char letter) {
    library.bind(scratch_size_, fmt::format("CLBlast{}GemmTempBufferSize", letter).c_str(), cure);
    library.bind(gemm_, fmt::format("CLBlast{}gemmWithTempBuffer", letter).c_str(), cure);
    library.bind(gemm_batch_, fmt::format("CLBlast{}gemmStridedBatched", letter).c_str(), cure);
  }

  void multiply(const oa_product& p, cl_command_queue queue, oa_pool* pool) const {
    const int a_form = transposition(p.a);
    const int b_form = transposition(p.b);
    const Number one = *static_cast<const Number*>(sdk::address_of_one(p));
    if (p.batch > 1) {
      return check(
          gemm_batch_(row_major, a_form, b_form, p.m, p.n, p.k, one, memory(p.a.buffer), p.a.offset,
                      p.a.leading, p.a.batch_stride, memory(p.b.buffer), p.b.offset, p.b.leading,
                      p.b.batch_stride, Number{}, memory(p.c.buffer), p.c.offset, p.c.leading,
                      p.c.batch_stride, p.batch, &queue, nullptr),
          action);
    }
    // Left to itself, CLBlast would ask the driver for this memory in every call.
    size_t bytes = 0;
    check(scratch_size_(row_major, a_form, b_form, p.m, p.n, p.k, p.a.offset, p.a.leading,
                        p.b.offset, p.b.leading, p.c.offset, p.c.leading, &queue, &bytes),
          action);
    std::optional<sdk::Scratch> scratch;
    if (bytes > 0) scratch.emplace(pool, bytes);
    check(gemm_(row_major, a_form, b_form, p.m, p.n, p.k, one, memory(p.a.buffer), p.a.offset,
                p.a.leading, memory(p.b.buffer), p.b.offset, p.b.leading, Number{},
                memory(p.c.buffer), p.c.offset, p.c.leading, &queue, nullptr,
                scratch ? memory(scratch->buffer()) : nullptr),
          action);
  }

 private:
  static constexpr const char* action = "multiply matrices with CLBlast";

  cl_int (*scratch_size_)(int order, int a_form, int b_form, size_t m, size_t n, size_t k,
                          size_t a_offset, size_t a_leading, size_t b_offset, size_t b_leading,
                          size_t c_offset, size_t c_leading, cl_command_queue* queue,
                          size_t* bytes) = nullptr;
  cl_int (*gemm_)(int order, int a_form, int b_form, size_t m, size_t n, size_t k, Number alpha,
                  cl_mem a, size_t a_offset, size_t a_leading, cl_mem b, size_t b_offset,
                  size_t b_leading, Number beta, cl_mem c, size_t c_offset, size_t c_leading,
                  cl_command_queue* queue, cl_event* event, cl_mem scratch) = nullptr;
  cl_int (*gemm_batch_)(int order, int a_form, int b_form, size_t m, size_t n, size_t k,
                        Number alpha, cl_mem a, size_t a_offset, size_t a_leading, size_t a_stride,
                        cl_mem b, size_t b_offset, size_t b_leading, size_t b_stride, Number beta,
                        cl_mem c, size_t c_offset, size_t c_leading, size_t c_stride, size_t batch,
                        cl_command_queue* queue, cl_event* event) = nullptr;
};

struct Api {
  sdk::SharedLibrary library{"libclblast.so.1"};
  Routines<cl_float> float32{library, 'S'};
  Routines<cl_double> float64{library, 'D'};
  Routines<cl_float2> complex64{library, 'C'};
  Routines<cl_double2> complex128{library, 'Z'};
};

/// An upper bound on the indices in CLBlast's kernels, into the operands or its padded copies.
double reach(const oa_product& p) {
  const auto end = [&](const oa_matrices& x, std::int64_t rows, std::int64_t columns) {
    const std::int64_t lines = x.is_transposed != 0 ? columns : rows;
    return static_cast<double>(x.offset + (p.batch - 1) * x.batch_stride + lines * x.leading);
  };
  const auto m = static_cast<double>(p.m + padding);
  const auto n = static_cast<double>(p.n + padding);
  const auto k = static_cast<double>(p.k + padding);
  return std::max({end(p.a, p.m, p.k), end(p.b, p.k, p.n), end(p.c, p.m, p.n),
                   (m * k + k * n + m * n) * static_cast<double>(p.batch)});
}

}  // namespace

bool Clblast::is_worthwhile(const oa_product& p) const noexcept {
  const Threshold& least = device_.hardware.is_cpu ? on_cpu : on_gpu;
  return std::min({p.m, p.n, p.k}) >= least.side &&
         sdk::work_of_one(p) * static_cast<double>(p.batch) >= least.work;
}

void Clblast::prepare(const oa_product& product) {
  sdk::gpu::refuse_if_forked();
  sdk::require_int_sizes(product, "CLBlast");
  if (reach(product) > INT_MAX) {
    throw sdk::Failure(OA_UNAVAILABLE, fmt::format("CLBlast indexes up to {} elements, and this "
                                                   "product may need {:.0f}",
                                                   INT_MAX, reach(product)));
  }
  sdk::loaded_once<Api>();
}

void Clblast::multiply(const oa_product& product) {
  cl_command_queue queue = queue_.get();
  const Api& api = sdk::loaded_once<Api>();
  const abi::DefaultFloatMode mode;
  std::atomic<bool>& is_built = is_built_.at(product.type).at(product.batch > 1 ? 1 : 0);
  // A CPU driver may compile again, on a thread of its own, for any new size.
  std::optional<DriverGuard> guard;
  if (device_.hardware.is_cpu || !is_built) guard.emplace();
  if (product.type == OA_PRODUCT_FLOAT32) api.float32.multiply(product, queue, pool_);
  if (product.type == OA_PRODUCT_FLOAT64) api.float64.multiply(product, queue, pool_);
  if (product.type == OA_PRODUCT_COMPLEX64) api.complex64.multiply(product, queue, pool_);
  if (product.type == OA_PRODUCT_COMPLEX128) api.complex128.multiply(product, queue, pool_);
  is_built = true;
  device_.hardware.is_cpu ? queue_.finish() : queue_.submit();
}

}  // namespace omniarray::opencl
