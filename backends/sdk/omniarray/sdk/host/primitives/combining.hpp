// Primitives for reductions, scans and keyed sums. Their order of operations is part of the
// schedule.
#pragma once

#include <cstring>
#include <omniarray/abi/bodies.hpp>
#include <omniarray/abi/tables.hpp>
#include <omniarray/sdk/host/isa.hpp>
#include <utility>

#include "vectors.hpp"

namespace omniarray::sdk::host {
namespace {

/// Running sums of whole vectors of reals, in float64. Each vector is summed within itself first,
/// so that only one addition waits for the vector before. Returns how many values it took.
template <class T, std::size_t... Lane>
int scan_vectors(double& total, T* out, const T* values, int n,
                 std::index_sequence<Lane...> /*lanes*/) {
  constexpr int lanes = sizeof...(Lane);
  using Given = typename VectorOf<T, lanes>::Type;
  using Sums = typename VectorOf<double, lanes>::Type;
  const Sums zero{};
  Sums carry = zero + total;
  int first = 0;
  for (; first + lanes <= n; first += lanes) {
    Given given;
    std::memcpy(&given, values + first, sizeof given);
    Sums sums = __builtin_convertvector(given, Sums);
    sums += __builtin_shufflevector(zero, sums, (lanes + Lane - 1)...);
    if constexpr (lanes > 2) sums += __builtin_shufflevector(zero, sums, (lanes + Lane - 2)...);
    if constexpr (lanes > 4) sums += __builtin_shufflevector(zero, sums, (lanes + Lane - 4)...);
    given = __builtin_convertvector(carry + sums, Given);
    if (out != nullptr) std::memcpy(out + first, &given, sizeof given);
    carry += __builtin_shufflevector(sums, sums, (Lane * 0 + lanes - 1)...);
  }
  total = carry[0];
  return first;
}

/// Combines the two halves of the values, then those of the result, and so on.
template <int Count, class T, class Combine>
[[gnu::always_inline]] inline T tree(const T* values, Combine combine) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    T halves[Count / 2];
#pragma GCC unroll 1
    for (int l = 0; l < Count / 2; ++l) halves[l] = combine(values[l], values[l + Count / 2]);
    return tree<Count / 2>(halves, combine);
  }
}

/// Elements of DType, combined into totals of TotalDType.
template <int Combiner, int DType, int TotalDType>
struct Combining {
  using T = abi::Element<DType>;
  using Total = abi::Element<TotalDType>;
  using Body = abi::Bodies<TotalDType>;
  static constexpr bool has_position = abi::has_position(Combiner);
  static constexpr bool is_float_sum = Combiner == OA_COMBINE_SUM && abi::is_float(DType);

  static Total combine(Total total, Total value) {
    if constexpr (Combiner == OA_COMBINE_SUM) return Body::add_(total, value);
    if constexpr (Combiner == OA_COMBINE_PRODUCT) return Body::multiply_(total, value);
    return Combiner == OA_COMBINE_MIN || Combiner == OA_COMBINE_ARGMIN
               ? Body::minimum_(total, value)
               : Body::maximum_(total, value);
  }

  static bool precedes(Total a, Total b) {
    return Combiner == OA_COMBINE_ARGMIN ? Body::precedes_min_(a, b) : Body::precedes_max_(a, b);
  }

  static void accumulate(void* into, oa_long* __restrict positions, const void* first,
                         const void* second, oa_long position, int step, int n, int width) {
    Total* __restrict totals = static_cast<Total*>(into);
    for (int start = 0; start < n; start += width) {
      const int count = n - start < width ? n - start : width;
      const T* a = static_cast<const T*>(first) + start;
      if constexpr (is_float_sum && DType == TotalDType && has_fma) {
        if (second != nullptr) {
          const T* b = static_cast<const T*>(second) + start;
          for (int l = 0; l < count; ++l) totals[l] = fused(a[l], b[l], totals[l]);
          continue;
        }
      }
      for (int l = 0; l < count; ++l) {
        if constexpr (has_position) {
          const bool wins = precedes(a[l], totals[l]);
          positions[l] = wins ? position + (start + l) * step : positions[l];
          totals[l] = wins ? a[l] : totals[l];
        } else {
          totals[l] = combine(totals[l], a[l]);
        }
      }
    }
  }

  static void merge(void* into, oa_long* __restrict positions, const void* from,
                    const oa_long* other_positions, oa_long n) {
    Total* __restrict totals = static_cast<Total*>(into);
    const Total* others = static_cast<const Total*>(from);
    for (oa_long l = 0; l < n; ++l) {
      if constexpr (has_position) {
        const bool wins = other_positions[l] < positions[l] ? !precedes(totals[l], others[l])
                                                            : precedes(others[l], totals[l]);
        positions[l] = wins ? other_positions[l] : positions[l];
        totals[l] = wins ? others[l] : totals[l];
      } else {
        totals[l] = combine(totals[l], others[l]);
      }
    }
  }

  template <int Width>
  static void fold_lanes(Total* totals, oa_long* positions) {
    const Total result = tree<Width>(totals, combine);
    if constexpr (has_position) {
      // The winner is the first of the lanes that the extreme value does not beat.
      for (int l = 0; l < Width; ++l)
        positions[l] = precedes(result, totals[l]) ? INT64_MAX : positions[l];
      positions[0] = tree<Width>(positions, abi::Bodies<OA_INT64>::minimum_);
    }
    totals[0] = result;
  }

  static void fold(void* totals, oa_long* positions, int width) {
    (width == 16 ? fold_lanes<16> : fold_lanes<64>)(static_cast<Total*>(totals), positions);
  }

  static void scan(void* carried, void* out, const void* from, int n) {
    Total total = *static_cast<Total*>(carried);
    T* results = static_cast<T*>(out);
    const T* values = static_cast<const T*>(from);
    int l = 0;
    if constexpr (is_float_sum && TotalDType == OA_FLOAT64) {
      l = scan_vectors(total, results, values, n, std::make_index_sequence<vector_bytes / 8>{});
    }
    if (results == nullptr) {
      for (; l < n; ++l) total = combine(total, values[l]);
    }
    for (; l < n; ++l) results[l] = static_cast<T>(total = combine(total, values[l]));
    *static_cast<Total*>(carried) = total;
  }

  static void keyed(void* into, const oa_long* keys, const void* from, oa_long stride,
                    oa_long count, oa_long columns, int n) {
    const auto add_rows = [&](auto length) {
      for (int l = 0; l < n; ++l) {
        Total* __restrict bin = static_cast<Total*>(into) + keys[l] * columns;
        const T* __restrict row = static_cast<const T*>(from) + l * stride;
        for (oa_long column = 0; column < length; ++column)
          bin[column] = combine(bin[column], row[column]);
      }
    };
    // A short row of known length is one or two vector additions.
    const auto add_if = [&](auto... lengths) {
      return ((count == lengths && (add_rows(lengths), true)) || ...);
    };
    if (!add_if(length<1>, length<2>, length<3>, length<4>, length<8>, length<16>)) add_rows(count);
  }

  static void add_to(oa_primitives& primitives) {
    primitives.accumulate = accumulate;
    primitives.merge = merge;
    primitives.fold = fold;
    if constexpr (!has_position) primitives.scan = scan;
    if constexpr (Combiner == OA_COMBINE_SUM) primitives.keyed = keyed;
  }

 private:
  template <int Count>
  static constexpr std::integral_constant<oa_long, Count> length{};
};

template <int DType, int Combiner = OA_COMBINE_SUM>
void add_combining(oa_primitives& primitives, const Signature& signature) {
  constexpr bool is_arithmetic = Combiner == OA_COMBINE_SUM || Combiner == OA_COMBINE_PRODUCT;
  if constexpr (DType != OA_BOOL || !is_arithmetic) {
    if (signature.combiner == Combiner) Combining<Combiner, DType, DType>::add_to(primitives);
  }
  if constexpr (DType == OA_FLOAT32 && Combiner == OA_COMBINE_SUM) {
    if (signature.total_dtype == OA_FLOAT64)
      Combining<Combiner, DType, OA_FLOAT64>::add_to(primitives);
  }
  if constexpr (Combiner < OA_COMBINE_ARGMAX)
    add_combining<DType, Combiner + 1>(primitives, signature);
}

}  // namespace
}  // namespace omniarray::sdk::host
