#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/sdk/host/openblas.hpp>
#include <omniarray/sdk/multiplier.hpp>
#include <omniarray/sdk/shared_library.hpp>

namespace omniarray::sdk::host {
namespace {

constexpr const char* file_name = "libopenblas.so.0";
constexpr const char* cure = "install OpenBLAS (libopenblas0), or copy it beside the plugin";

// CBLAS is a fixed standard, so these few values stand in for its header.
constexpr int row_major = 101;
constexpr int upper = 121;
int form(bool is_transposed) { return is_transposed ? 112 : 111; }

int narrow(std::int64_t size) { return static_cast<int>(size); }

/// `Factor` is float, double, or the address of a complex number.
template <class Factor>
struct Routines {
  void bind(const SharedLibrary& library, char letter, Factor one_value, Factor zero_value) {
    library.bind(gemm, fmt::format("cblas_{}gemm", letter).c_str(), cure);
    library.bind(gemv, fmt::format("cblas_{}gemv", letter).c_str(), cure);
    library.bind(syrk, fmt::format("cblas_{}syrk", letter).c_str(), cure);
    one = one_value;
    zero = zero_value;
  }

  void multiply(const oa_product& p, const void* a, const void* b, char* c) const {
    const bool is_column = p.n == 1 && p.c.leading == 1;
    if (!is_column && p.m > 1) {
      return gemm(row_major, form(p.a.is_transposed), form(p.b.is_transposed), narrow(p.m),
                  narrow(p.n), narrow(p.k), one, a, narrow(p.a.leading), b, narrow(p.b.leading),
                  zero, c, narrow(p.c.leading));
    }
    // gemm would pack a matrix that is read only once. A row by `b` is its transpose by a column.
    const bool flips = is_column ? p.a.is_transposed != 0 : p.b.is_transposed == 0;
    const bool is_spaced = is_column ? p.b.is_transposed == 0 : p.a.is_transposed != 0;
    const std::int64_t length = is_column ? p.m : p.n;
    // Some releases of gemv multiply the old result by 0, which keeps a NaN.
    std::memset(c, 0, length * element_bytes(p));
    gemv(row_major, form(flips), narrow(flips ? p.k : length), narrow(flips ? length : p.k), one,
         is_column ? a : b, narrow((is_column ? p.a : p.b).leading), is_column ? b : a,
         is_spaced ? narrow((is_column ? p.b : p.a).leading) : 1, one, c, 1);
  }

  void (*gemm)(int order, int a_form, int b_form, int m, int n, int k, Factor alpha, const void* a,
               int a_leading, const void* b, int b_leading, Factor beta, void* c, int c_leading);
  void (*gemv)(int order, int a_form, int rows, int columns, Factor alpha, const void* a,
               int a_leading, const void* x, int x_step, Factor beta, void* y, int y_step);
  void (*syrk)(int order, int half, int a_form, int n, int k, Factor alpha, const void* a,
               int a_leading, Factor beta, void* c, int c_leading);
  Factor one;
  Factor zero;
};

/// Bounds the calls in progress, since OpenBLAS has a fixed number of buffers. It also holds fork()
/// back until there are none, so that a child finds none of the library's locks taken.
struct Gate {
  Gate() {
    sem_init(&free_seats, 0, 0);
    pthread_atfork([] { instance.close(); }, [] { instance.open(); }, [] { instance.open(); });
  }

  void take_seat() {
    while (sem_wait(&free_seats) != 0) continue;  // after a signal
  }
  void close() {
    turnstile.lock();
    for (int n = 0; n < seats; ++n) take_seat();
  }
  void open() {
    for (int n = 0; n < seats; ++n) sem_post(&free_seats);
    turnstile.unlock();
  }

  static Gate instance;
  std::mutex turnstile;  ///< held to load the library, and to wait for a seat
  sem_t free_seats;
  int seats = 0;
};
Gate Gate::instance;

/// The namespace gets its own C library, and so an environment that the application never sees.
SharedLibrary load_alone() {
  void* c_library = dlmopen(LM_ID_NEWLM, "libc.so.6", RTLD_NOW);
  char*** private_environment = nullptr;
  SharedLibrary("libc.so.6", c_library).bind(private_environment, "environ", "");
  auto& entries = *new std::vector<char*>;
  for (const char* entry : {"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"}) {
    entries.push_back(strdup(entry));
  }
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("OPENBLAS_")) entries.push_back(strdup(*entry));
  }
  entries.push_back(nullptr);
  *private_environment = entries.data();

  Lmid_t space = 0;
  dlinfo(c_library, RTLD_DI_LMID, &space);
  return {file_name, dlmopen(space, file_name, RTLD_NOW)};
}

/// A threaded build has two buffers for each thread. Any other may not be safe to call twice.
int calls_at_once(std::string_view configuration) {
  constexpr std::string_view label = "MAX_THREADS=";
  const std::size_t place = configuration.find(label);
  if (place == std::string_view::npos) return 1;
  return std::max(2 * std::atoi(&configuration[place + label.size()]) - 1, 1);
}

char* first_element(const oa_product& product, const oa_matrices& matrices) {
  return reinterpret_cast<char*>(matrices.buffer) + matrices.offset * element_bytes(product);
}

}  // namespace

struct OpenBlas::Api {
  Api() {
    const abi::DefaultFloatMode mode;
    const SharedLibrary library = load_alone();
    float32.bind(library, 's', 1, 0);
    float64.bind(library, 'd', 1, 0);
    complex64.bind(library, 'c', address_of_one({.type = OA_PRODUCT_COMPLEX64}), address_of_zero());
    complex128.bind(library, 'z', address_of_one({.type = OA_PRODUCT_COMPLEX128}),
                    address_of_zero());
    const char* (*configuration)() = nullptr;
    library.bind(configuration, "openblas_get_config", cure);
    const std::string_view words = configuration();
    for (const char* core : {"SkylakeX", "Cooperlake", "SapphireRapids"}) {
      has_small_kernels = has_small_kernels || words.find(core) != std::string_view::npos;
    }
    Gate& gate = Gate::instance;
    for (const int seats = calls_at_once(words); gate.seats < seats; ++gate.seats) {
      sem_post(&gate.free_seats);
    }
  }

  template <class Call>
  void with_routines(const oa_product& product, const Call& call) const {
    switch (product.type) {
      case OA_PRODUCT_FLOAT32:
        return call(float32);
      case OA_PRODUCT_FLOAT64:
        return call(float64);
      default:
        return call(product.type == OA_PRODUCT_COMPLEX64 ? complex64 : complex128);
    }
  }

  Routines<float> float32{};
  Routines<double> float64{};
  Routines<const void*> complex64{};
  Routines<const void*> complex128{};
  bool has_small_kernels = false;  ///< which pack nothing, and so need no buffer
};

void OpenBlas::load() {
  const std::lock_guard lock(Gate::instance.turnstile);
  loaded_once<Api>();
}

bool OpenBlas::locks_when_small(const oa_product& p) {
  if (p.m == 1 || p.n == 1) return false;
  const bool is_rows_by_rows = p.a.is_transposed == 0 && p.b.is_transposed != 0;
  return !loaded_once<Api>().has_small_kernels || p.type > OA_PRODUCT_FLOAT64 || is_rows_by_rows;
}

OpenBlas::OpenBlas() noexcept : api_(loaded_once<Api>()) {
  const std::lock_guard lock(Gate::instance.turnstile);
  Gate::instance.take_seat();
}

OpenBlas::~OpenBlas() { sem_post(&Gate::instance.free_seats); }

void OpenBlas::multiply(const oa_product& p) const {
  const std::int64_t bytes = element_bytes(p);
  const char* const a = first_element(p, p.a);
  const char* const b = first_element(p, p.b);
  char* const c = first_element(p, p.c);
  api_.with_routines(p, [&](const auto& blas) {
    for (std::int64_t n = 0; n < p.batch; ++n) {
      blas.multiply(p, a + n * p.a.batch_stride * bytes, b + n * p.b.batch_stride * bytes,
                    c + n * p.c.batch_stride * bytes);
    }
  });
}

void OpenBlas::multiply_upper(const oa_product& p) const {
  api_.with_routines(p, [&](const auto& blas) {
    blas.syrk(row_major, upper, form(p.a.is_transposed), narrow(p.n), narrow(p.k), blas.one,
              first_element(p, p.a), narrow(p.a.leading), blas.zero, first_element(p, p.c),
              narrow(p.c.leading));
  });
}

}  // namespace omniarray::sdk::host
