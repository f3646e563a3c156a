#include "matmul.hpp"

#include <algorithm>
#include <array>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/sdk/gpu/process.hpp>

#include "library.hpp"

namespace omniarray::cuda {
namespace {

constexpr const char* cure =
    "install cuBLAS (libcublas from NVIDIA) no newer than the driver, and set CUDA_HOME or copy "
    "its "
    "libraries beside the plugin";

// These values and signatures are the same in cuBLAS 11 to 13, so the build needs no header.
constexpr int allocation_failed = 3;
constexpr int any_algorithm = -1;
/// For each oa_product_type, its cudaDataType and its cublasComputeType_t. Float32 takes the
/// pedantic one, which no environment variable turns into TF32 or an emulation.
struct Types {
  int data;
  int compute;
};
constexpr std::array<Types, 4> types = {{{0, 69}, {1, 70}, {4, 69}, {5, 70}}};

struct Api {
  Api() {
    int version = 0;
    check(driver().version(&version), "give its version");
    const abi::DefaultFloatMode mode;
    const Library library = find_library("libcublas", version / 1000, cure);
    library.bind(create, "cublasCreate_v2", cure);
    library.bind(set_stream, "cublasSetStream_v2", cure);
    library.bind(gemm, "cublasGemmEx", cure);
    library.bind(gemm_batch, "cublasGemmStridedBatchedEx", cure);
  }

  int (*create)(void** handle) = nullptr;
  int (*set_stream)(void* handle, CUstream stream) = nullptr;
  int (*gemm)(void* handle, int a_form, int b_form, int m, int n, int k, const void* alpha,
              const void* a, int a_type, int a_leading, const void* b, int b_type, int b_leading,
              const void* beta, void* c, int c_type, int c_leading, int compute_type,
              int algorithm) = nullptr;
  int (*gemm_batch)(void* handle, int a_form, int b_form, int m, int n, int k, const void* alpha,
                    const void* a, int a_type, int a_leading, long long a_stride, const void* b,
                    int b_type, int b_leading, long long b_stride, const void* beta, void* c,
                    int c_type, int c_leading, long long c_stride, int batch, int compute_type,
                    int algorithm) = nullptr;
};

void check_cublas(int status, std::string_view action) {
  if (status == 0) return;
  throw sdk::Failure(status == allocation_failed ? OA_OUT_OF_MEMORY : OA_FAILED,
                     fmt::format("cuBLAS cannot {} (status {})", action, status));
}

/// In the terms of cuBLAS, for which a matrix in rows is its transpose in columns.
struct Operand {
  Operand(const oa_product& product, const oa_matrices& matrices)
      : address(reinterpret_cast<char*>(matrices.buffer) +
                matrices.offset * sdk::element_bytes(product)),
        form(matrices.is_transposed != 0 ? 1 : 0),
        leading(static_cast<int>(matrices.leading)),
        stride(matrices.batch_stride) {}

  void* address;
  int form;
  int leading;
  long long stride;
};

}  // namespace

bool Cublas::is_worthwhile(const oa_product& p) const noexcept {
  // Its tiles are mostly empty where the result or a factor is tiny, and its call takes longer
  // than a small program. A program also reads a matrix quicker if it sums along the memory.
  const bool is_tiny = p.m * p.n <= 256 || p.k <= 8 || p.k * std::min(p.m, p.n) <= 256;
  const bool sums_along_memory =
      (p.n == 1 && p.a.is_transposed == 0) || (p.m == 1 && p.b.is_transposed != 0);
  return !is_tiny && !sums_along_memory &&
         sdk::work_of_one(p) * static_cast<double>(p.batch) >= 1 << 18;
}

void Cublas::prepare(const oa_product& product) {
  sdk::gpu::refuse_if_forked();
  sdk::require_int_sizes(product, "cuBLAS");
  sdk::loaded_once<Api>();
}

void Cublas::multiply(const oa_product& product) {
  const Current current(queue_);
  const abi::DefaultFloatMode mode;
  const Api& api = sdk::loaded_once<Api>();
  const std::lock_guard lock(mutex_);
  if (handle_ == nullptr) {
    void* handle = nullptr;
    check_cublas(api.create(&handle), "start");
    check_cublas(api.set_stream(handle, queue_.stream), "use the stream");
    handle_ = handle;
  }

  // The transpose of the result is the product of the transposes, in the other order.
  const Operand a(product, product.b);
  const Operand b(product, product.a);
  const Operand c(product, product.c);
  const auto m = static_cast<int>(product.n);
  const auto n = static_cast<int>(product.m);
  const auto k = static_cast<int>(product.k);
  const auto batch = static_cast<int>(product.batch);
  const auto [type, compute] = types.at(product.type);
  const void* one = sdk::address_of_one(product);
  const void* zero = sdk::address_of_zero();
  const int status =
      batch == 1
          ? api.gemm(handle_, a.form, b.form, m, n, k, one, a.address, type, a.leading, b.address,
                     type, b.leading, zero, c.address, type, c.leading, compute, any_algorithm)
          : api.gemm_batch(handle_, a.form, b.form, m, n, k, one, a.address, type, a.leading,
                           a.stride, b.address, type, b.leading, b.stride, zero, c.address, type,
                           c.leading, c.stride, batch, compute, any_algorithm);
  check_cublas(status, "multiply");
}

}  // namespace omniarray::cuda
