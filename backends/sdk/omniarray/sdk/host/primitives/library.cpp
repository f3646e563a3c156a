// The block functions of maths.hpp, in the forms in which a compiler calls them from users' code.
// Like resolve.cpp, this is built once for each instruction set.
#include <omniarray/sdk/host/library.hpp>

#include "maths.hpp"
#include "vectors.hpp"

namespace omniarray::sdk::host {
namespace {

template <class T>
using BlockFunction = void (*)(T* out, const T* a, const T* b, int n);

template <class T, BlockFunction<T> Function, class Value, class... Second>
[[gnu::flatten]] Value on_values(Value a, Second... b) {
  Value result;
  const auto lanes = [](const Value* first, const auto*...) {
    return reinterpret_cast<const T*>(first);
  };
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a scalar is one lane
  Function(reinterpret_cast<T*>(&result), lanes(&a), lanes(&b..., &a), sizeof(Value) / sizeof(T));
  return result;
}

template <class T, BlockFunction<T> Function, int Arity, int Bytes>
LibraryForms::value_type form() {
  if constexpr (Bytes > vector_bytes) {
    return nullptr;
  } else {
    using Value =
        std::conditional_t<Bytes == sizeof(T), T, typename VectorOf<T, Bytes / sizeof(T)>::Type>;
    if constexpr (Arity == 1)
      return reinterpret_cast<void (*)()>(on_values<T, Function, Value>);
    else
      return reinterpret_cast<void (*)()>(on_values<T, Function, Value, Value>);
  }
}

template <class T, BlockFunction<T> Function, int Arity>
LibraryForms forms() {
  return {form<T, Function, Arity, sizeof(T)>(), form<T, Function, Arity, 16>(),
          form<T, Function, Arity, 32>(), form<T, Function, Arity, 64>()};
}

}  // namespace

Library OA_FOR_ISA(library_)() {
#define OA_X(name, arity) \
  forms<float, Maths::name##_, arity>(), forms<double, Maths::name##_, arity>(),
  static const LibraryForms table[] = {OA_LIBRARY_FUNCTIONS(OA_X)};
#undef OA_X
  return table;
}

}  // namespace omniarray::sdk::host
