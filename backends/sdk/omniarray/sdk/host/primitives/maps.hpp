// The operation table and the casts, on blocks.
#pragma once

#include <omniarray/sdk/host/task.h>

#include <omniarray/abi/bodies.hpp>
#include <omniarray/abi/tables.hpp>

#include "division.hpp"
#include "maths.hpp"
#include "philox.hpp"

namespace omniarray::sdk::host {
namespace {

using Map = decltype(oa_primitives::map);

template <auto Body, class Result, class A, class B = void, class C = void>
void map_lanes(void* out, const void* a, const void* b, const void* c, int n) {
  Result* __restrict results = static_cast<Result*>(out);
  for (int l = 0; l < n; ++l) {
    if constexpr (std::is_void_v<B>) {
      results[l] = Body(static_cast<const A*>(a)[l]);
    } else if constexpr (std::is_void_v<C>) {
      results[l] = Body(static_cast<const A*>(a)[l], static_cast<const B*>(b)[l]);
    } else {
      results[l] = Body(static_cast<const A*>(a)[l], static_cast<const B*>(b)[l],
                        static_cast<const C*>(c)[l]);
    }
  }
}

template <auto Body, class Result, class... Operands>
Map map_of(Result (* /*signature*/)(Operands...)) {
  return map_lanes<Body, Result, Operands...>;
}

template <class T, void (*Function)(T*, const T*, const T*, int)>
void library_lanes(void* out, const void* a, const void* b, const void* /*c*/, int n) {
  Function(static_cast<T*>(out), static_cast<const T*>(a), static_cast<const T*>(b), n);
}

template <int DType>
Map typed_operation_map(int opcode) {
  using T = abi::Element<DType>;
  using Own = abi::Bodies<DType>;
  if constexpr (abi::accepts(OA_OP_REMAINDER, DType)) {
    if (opcode == OA_OP_REMAINDER) return divide_lanes<DType, true>;
    if (opcode == OA_OP_FLOOR_DIVIDE) return divide_lanes<DType, false>;
  }
  if constexpr (DType == OA_UINT64) {
    if (opcode == OA_OP_PHILOX) return library_lanes<T, philox_lanes>;
  }
#define OA_MAP_OA_BODY(name) map_of<Own::name##_>(Own::name##_)
#define OA_MAP_OA_LIBRARY(name) library_lanes<T, Maths::name##_>
#define OA_X(id, name, arity, domain, rule, provider, ulps) \
  if constexpr (abi::accepts(id, DType)) {                  \
    if (opcode == id) return OA_MAP_##provider(name);       \
  }
  OA_OPERATIONS(OA_X)
#undef OA_X
  return nullptr;
}

inline Map operation_map(int opcode, int dtype) {
  return abi::with_dtype(
      dtype, [&](auto type) { return typed_operation_map<decltype(type)::value>(opcode); });
}

inline Map cast_map(int from, int to) {
  return abi::with_dtype(from, [&](auto source) {
    return abi::with_dtype(to, [](auto target) {
      constexpr auto body = abi::cast<decltype(source)::value, decltype(target)::value>;
      return map_of<body>(body);
    });
  });
}

}  // namespace
}  // namespace omniarray::sdk::host
