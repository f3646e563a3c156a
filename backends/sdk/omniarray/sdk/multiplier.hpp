// The extension "matmul" as a C++ class. abi/matmul.h states the contract of each member.
#pragma once

#include <omniarray/abi/matmul.h>

#include <omniarray/sdk/backend.hpp>

namespace omniarray::sdk {

/// A device keeps one, and returns `table()` from its `extension`. Report failure by throwing.
class Multiplier {
 public:
  /// `name`, a literal, is for the profile.
  explicit Multiplier(const char* name);
  virtual ~Multiplier() = default;
  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;

  [[nodiscard]] const oa_matmul* table() const { return &table_; }

  [[nodiscard]] virtual bool is_worthwhile(const oa_product& product) const noexcept = 0;
  virtual void prepare(const oa_product& product) = 0;
  virtual void multiply(const oa_product& product) = 0;

 private:
  oa_matmul table_;
};

/// The bytes of one element.
std::int64_t element_bytes(const oa_product& product);

/// The multiplications in one matrix product of the batch.
double work_of_one(const oa_product& product);

/// For a library with 32-bit sizes: throws OA_UNAVAILABLE if the batch, an extent or a leading
/// dimension is beyond an int, or if the type is newer than this SDK.
void require_int_sizes(const oa_product& product, std::string_view library);

/// The factor 1 in the product's type, and 0 in any, for a library that takes them by address.
const void* address_of_one(const oa_product& product);
const void* address_of_zero();

}  // namespace omniarray::sdk
