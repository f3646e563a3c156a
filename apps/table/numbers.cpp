#include "numbers.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace table {
namespace {

constexpr std::size_t huge_page = 2 << 20;

/// For each exponent of a float32, the power of ten that gives its least value 7 digits before the
/// point, and the one for its values past the next power. 100 times as much is still exact.
constexpr auto scales = [] {
  std::array<std::array<double, 2>, 256> table{};
  double least = 0x1p-127;
  for (auto& choices : table) {
    double scale = 1;
    while (least * scale < 1e6 && scale < 1e20) scale *= 10;
    choices = {scale, std::max(scale / 10, 1.0)};
    least *= 2;
  }
  return table;
}();

/// Baseline x86-64 has no instruction for rounding, but adding this leaves no bits for a fraction.
double round_at(double value, double scale) {
  return (value * scale + 0x1.8p52 - 0x1.8p52) / scale;
}

}  // namespace

double restored(float value) {
  if (std::abs(value) >= 0x1p24F) return value;
  const auto& choices = scales[std::bit_cast<std::uint32_t>(value) >> 23 & 0xFF];
  double scale = choices[std::abs(value) * choices[0] >= 1e7 ? 1 : 0];
  for (int digits = 7; digits <= 9; ++digits, scale *= 10) {
    const double decimal = round_at(value, scale);
    if (static_cast<float>(decimal) == value) return decimal;
  }
  return value;
}

bool round_to_float32(std::span<const double> values, std::vector<float>& rounded) {
  rounded.assign(values.begin(), values.end());
  // Whole numbers are common, and can be checked in vectors.
  std::uint64_t differences = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    differences |= std::bit_cast<std::uint64_t>(round_at(rounded[i], 1) - values[i]);
  }
  return differences == 0 || std::ranges::equal(rounded, values, {}, restored);
}

void Numbers::Unmap::operator()(std::byte* address) const { munmap(address, bytes); }

double Numbers::operator[](std::size_t index) const {
  return wide_ ? static_cast<const double*>(data())[index]
               : restored(static_cast<const float*>(data())[index]);
}

void Numbers::reserve(std::size_t bytes) {
  const std::size_t old = memory_.get_deleter().bytes;
  if (bytes <= old) return;
  // Pages count only once they are written, and moving them copies nothing.
  bytes = (bytes + bytes / 4 + huge_page) / huge_page * huge_page;
  void* address =
      memory_ ? mremap(data(), old, bytes, MREMAP_MAYMOVE)
              : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) throw std::bad_alloc();
  if (bytes > huge_page) madvise(address, bytes, MADV_HUGEPAGE);
  std::ignore = memory_.release();
  memory_ = {static_cast<std::byte*>(address), Unmap{bytes}};
}

void Numbers::append(std::span<const std::byte> values) {
  const std::size_t item = wide_ ? sizeof(double) : sizeof(float);
  reserve(size_ * item + values.size());
  std::ranges::copy(values, memory_.get() + size_ * item);
  size_ += values.size() / item;
}

void Numbers::widen() {
  if (wide_) return;
  reserve(size_ * sizeof(double));
  // From the end, so that no value is overwritten before it has been read.
  for (std::size_t i = size_; i-- > 0;) {
    const double value = (*this)[i];
    std::memcpy(memory_.get() + i * sizeof value, &value, sizeof value);
  }
  wide_ = true;
}

}  // namespace table
