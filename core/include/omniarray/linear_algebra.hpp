// Matrix products.
#pragma once

#include <omniarray/array.hpp>
#include <omniarray/axes.hpp>

namespace omniarray {

enum class ProductMethod : std::uint8_t {
  automatic,  ///< the device's library where it has one and that is quicker, otherwise `portable`
  library,    ///< OpenBLAS, cuBLAS or CLBlast. Throws, with the cause, if it cannot be used
  portable,   ///< a multiply and a sum in one kernel, which gives the same bits on every run
};

struct ProductOptions {
  ProductMethod method = ProductMethod::automatic;
};

/// NumPy's `a @ b`: the last two axes hold matrices, and the others broadcast. An array with one
/// axis is a row on the left and a column on the right, and gives the result no axis. Integers
/// wrap, bools add as "or", and nothing is conjugated.
OA_API Array matmul(const Array& a, const Array& b, ProductOptions options = {});

/// The sums of products over the last `axes` axes of `a` and the first as many of `b`, which do not
/// broadcast. The result has the other axes of `a` and then those of `b`.
OA_API Array tensordot(const Array& a, const Array& b, int axes = 2, ProductOptions options = {});
/// The same over each axis in `a_axes` and its partner in `b_axes`.
OA_API Array tensordot(const Array& a, const Array& b, const Axes& a_axes, const Axes& b_axes,
                       ProductOptions options = {});

}  // namespace omniarray
