#include "support/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

namespace omniarray::test {
namespace {

template <class Action>
auto with_type(DType dtype, Action action) {
  switch (dtype) {
    case bool_:  // as a byte, so that one other than 0 or 1 shows
    case uint8:
      return action(std::uint8_t{});
    case int8:
      return action(std::int8_t{});
    case int16:
      return action(std::int16_t{});
    case uint16:
      return action(std::uint16_t{});
    case int32:
      return action(std::int32_t{});
    case uint32:
      return action(std::uint32_t{});
    case int64:
      return action(std::int64_t{});
    case uint64:
      return action(std::uint64_t{});
    case float32:
      return action(float{});
    case float64:
    case complex64:  // never asked for: the model is real
    case complex128:
      break;
  }
  return action(double{});
}

std::vector<Real> real_edges(DType dtype) {
  const Real tiniest = dtype == float32 ? 0x1p-149L : 0x1p-1074L;
  const Real least_normal = dtype == float32 ? 0x1p-126L : 0x1p-1022L;
  std::vector<Real> values = {not_a_number};
  for (const Real magnitude : std::initializer_list<Real>{0,
                                                          tiniest,
                                                          least_normal,
                                                          1e-20L,
                                                          0.1L,
                                                          0.49999997L,
                                                          0.5L,
                                                          1,
                                                          1.5L,
                                                          M_PI_2,
                                                          2,
                                                          2.5L,
                                                          3,
                                                          M_PI,
                                                          7,
                                                          88.5L,
                                                          100,
                                                          127.5L,
                                                          128,
                                                          255.5L,
                                                          256,
                                                          709.5L,
                                                          740,
                                                          32768,
                                                          65536,
                                                          0x1p23L + 1,
                                                          0x1p31L - 1,
                                                          0x1p31L,
                                                          0x1p32L,
                                                          0x1p52L + 1,
                                                          0x1p63L,
                                                          0x1p64L,
                                                          1e30L,
                                                          highest(dtype),
                                                          infinity}) {
    values.push_back(convert(magnitude, float64, dtype));
    values.push_back(-values.back());
  }
  return values;
}

std::vector<Real> integer_edges(DType dtype) {
  const Real bits = bits_of(dtype);
  std::vector<Real> values;
  // The last three round differently when taken to a float directly and through a wider one.
  for (const Real magnitude : std::initializer_list<Real>{0,
                                                          1,
                                                          2,
                                                          3,
                                                          7,
                                                          bits - 1,
                                                          bits,
                                                          bits + 1,
                                                          100,
                                                          256,
                                                          65536,
                                                          0x1p32L,
                                                          0x1p32L + 1,
                                                          highest(dtype) - 1,
                                                          highest(dtype),
                                                          -lowest(dtype),
                                                          0x1p63L,
                                                          0x1p24L + 1,
                                                          0x1p53L + 1,
                                                          0x1p60L + 0x1p36L + 1}) {
    for (const Real value : {magnitude, 0 - magnitude}) {
      const bool fits = value >= lowest(dtype) && value <= highest(dtype);
      if (fits && std::ranges::count(values, value) == 0) values.push_back(value);
    }
  }
  return values;
}

}  // namespace

Kind kind_of(DType dtype) {
  if (dtype == bool_) return Kind::boolean;
  return with_type(dtype, []<class T>(T) {
    return std::is_floating_point_v<T> ? Kind::real
           : std::is_signed_v<T>       ? Kind::signed_integer
                                       : Kind::unsigned_integer;
  });
}

int bits_of(DType dtype) {
  return with_type(dtype, [](auto zero) { return 8 * static_cast<int>(sizeof(zero)); });
}

Real lowest(DType dtype) {
  return with_type(dtype, []<class T>(T) -> Real { return std::numeric_limits<T>::lowest(); });
}

Real highest(DType dtype) {
  if (dtype == bool_) return 1;
  return with_type(dtype, []<class T>(T) -> Real { return std::numeric_limits<T>::max(); });
}

DType promoted(DType a, DType b) {
  // numpy.promote_types in NumPy's type codes. Rows and columns are in the order of all_dtypes.
  constexpr std::string_view table[] = {
      "?bhilBHILfd",  //
      "bbhilhildfd",  //
      "hhhilhildfd",  //
      "iiiiliilddd",  //
      "llllllllddd",  //
      "BhhilBHILfd",  //
      "HiiilHHILfd",  //
      "IllllIIILdd",  //
      "LddddLLLLdd",  //
      "fffddffddfd",  //
      "ddddddddddd",
  };
  const auto place = [](DType dtype) {
    return std::ranges::find(all_dtypes, dtype) - all_dtypes.begin();
  };
  return all_dtypes[table[0].find(table[place(a)][place(b)])];
}

std::uint64_t to_word(Real whole) {
  return whole < 0 ? 0 - static_cast<std::uint64_t>(-whole) : static_cast<std::uint64_t>(whole);
}

Real from_word(std::uint64_t word, DType dtype) {
  return with_type(dtype, [&]<class T>(T) -> Real { return static_cast<T>(word); });
}

Real convert(Real value, DType from, DType to) {
  if (to == bool_) return value != 0 ? 1 : 0;
  if (to == float32) return static_cast<float>(value);
  if (to == float64) return static_cast<double>(value);
  if (kind_of(from) != Kind::real) return from_word(to_word(value), to);
  if (std::isnan(value)) return 0;
  return from_word(to_word(std::clamp(std::trunc(value), lowest(to), highest(to))), to);
}

void store(Real value, DType dtype, std::byte* target) {
  with_type(dtype, [&]<class T>(T) {
    const auto element = static_cast<T>(value);
    std::memcpy(target, &element, sizeof(element));
  });
}

Real load(const std::byte* source, DType dtype) {
  return with_type(dtype, [&](auto element) -> Real {
    std::memcpy(&element, source, sizeof(element));
    return element;
  });
}

std::vector<Real> edge_values(DType dtype) {
  return kind_of(dtype) == Kind::real ? real_edges(dtype) : integer_edges(dtype);
}

}  // namespace omniarray::test
