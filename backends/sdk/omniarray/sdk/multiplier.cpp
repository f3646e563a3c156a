#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <omniarray/sdk/multiplier.hpp>

namespace omniarray::sdk {
namespace {

Multiplier& unwrap(void* context) { return *static_cast<Multiplier*>(context); }

int worthwhile_slot(void* context, const oa_product* product) {
  return unwrap(context).is_worthwhile(*product) ? 1 : 0;
}

template <void (Multiplier::*member)(const oa_product&)>
oa_status slot(void* context, const oa_product* product, oa_error* error) {
  return guarded(error, [&] { (unwrap(context).*member)(*product); });
}

}  // namespace

Multiplier::Multiplier(const char* name)
    : table_{.struct_size = sizeof(oa_matmul),
             .context = this,
             .name = name,
             .is_worthwhile = worthwhile_slot,
             .prepare = slot<&Multiplier::prepare>,
             .multiply = slot<&Multiplier::multiply>} {}

std::int64_t element_bytes(const oa_product& product) {
  return std::array{4, 8, 8, 16}.at(product.type);
}

double work_of_one(const oa_product& product) {
  return static_cast<double>(product.m * product.n) * static_cast<double>(product.k);
}

void require_int_sizes(const oa_product& product, std::string_view library) {
  if (product.type > OA_PRODUCT_COMPLEX128) {
    throw Failure(OA_UNAVAILABLE, fmt::format("{} lacks this element type", library));
  }
  const std::int64_t largest = std::max({product.batch, product.m, product.n, product.k,
                                         product.a.leading, product.b.leading, product.c.leading});
  if (largest > INT_MAX) {
    throw Failure(OA_UNAVAILABLE, fmt::format("{} takes extents and strides up to {}, not {}",
                                              library, INT_MAX, largest));
  }
}

const void* address_of_one(const oa_product& product) {
  alignas(16) static constexpr std::array<float, 2> narrow = {1, 0};
  alignas(16) static constexpr std::array<double, 2> wide = {1, 0};
  if (product.type == OA_PRODUCT_FLOAT32 || product.type == OA_PRODUCT_COMPLEX64) return &narrow;
  return &wide;
}

const void* address_of_zero() {
  alignas(16) static constexpr std::array<double, 2> zero = {};
  return &zero;
}

}  // namespace omniarray::sdk
