// Complex arrays and numbers as the arguments of custom kernels.
#include "native.hpp"
#include "support/complex.hpp"

namespace omniarray::test {
namespace {

using namespace std::complex_literals;

OA_BACKEND_SUITE(ComplexArguments);
using NativeComplexArguments = NativeTest<Language::cpp>;
OA_INSTANTIATE_FOR_BACKENDS(NativeComplexArguments);
using FortranComplexArguments = NativeTest<Language::fortran>;
OA_INSTANTIATE_FOR_SERIAL(FortranComplexArguments);

Array four() { return asarray<std::complex<float>>({{1, 2}, {3, 4}, {5, 6}, {7, 8}}); }

TEST_P(ComplexArguments, AreVectorsOfTwo) {
  const KernelSource source(R"(
    kernel void mirror(global float2* y, global const float2* x, float2 shift) {
      y[get_global_id(0)] = x[get_global_id(0)].yx + shift;
    })");
  const GridKernel mirror = source.kernel("mirror");
  const Array z = four();
  const Array y = zeros({4}, complex64);
  mirror({3}, y[slice(1, none)], (z * 2)[slice(0, 3)], 10i);
  EXPECT_TRUE(holds_complex(y, {0, {4, 12}, {8, 16}, {12, 20}}));
  std::vector<std::complex<float>> host(1);
  mirror({1}, out(host), z, 0i);
  EXPECT_EQ(host[0], std::complex(2.0F, 1.0F));
  OA_EXPECT_ERROR((mirror({1}, y, z, 1e300i)), ValueError, "'shift'", "cannot hold");

  const ElementwiseKernel turn("float2* y, const float2* x", "y[i] = (float2)(-x[i].y, x[i].x);");
  turn(y, flip(z));
  EXPECT_TRUE(holds_complex(y, {{-8, 7}, {-6, 5}, {-4, 3}, {-2, 1}}));

  const ElementwiseKernel scale("float* x, float factor", "x[i] *= factor;");
  OA_EXPECT_ERROR(scale(z, 2), TypeError, "'x'", "complex64", "float2");
  OA_EXPECT_ERROR(scale(imag(z), 2i), TypeError, "'factor'", "complex");
  scale(imag(z), 0);
  EXPECT_TRUE(holds_complex(z, {1, 3, 5, 7}));
}

TEST_P(NativeComplexArguments, ArePointersOrDescriptors) {
  const NativeFunction scale(R"(
    #include <omniarray/abi/types.h>
    using Complex = __complex__ float;
    int scale(Complex* y, const oa_array_descriptor* x, __complex__ double factor) {
      for (long n = 0; n < x->shape[0]; ++n)
        y[n] = factor * *(const Complex*)((const char*)x->address + n * x->byte_strides[0]);
      return x->dtype == OA_COMPLEX64 && x->rank == 1 && x->item_size == 8;
    })",
                             "scale", in_cpp);
  const Array y = zeros({2}, complex64);
  EXPECT_EQ(scale(y, in(four()[slice(none, none, -2)]), 1i).value<int>(), 1);
  EXPECT_TRUE(holds_complex(y, {{-8, 7}, {-4, 3}}));
  OA_EXPECT_ERROR((scale(zeros({2}, complex128), y, 1i)), TypeError, "complex128");
}

TEST_P(FortranComplexArguments, MayHaveAnAssumedShape) {
  for (const std::string binding : {"", "bind(c)"}) {
    const NativeFunction mirror(
        "subroutine mirror(z) " + binding + "\n complex :: z(:)\n z = conjg(z)\n end", "mirror",
        in_fortran);
    const Array z = four();
    mirror(z[slice(1, none, 2)]);
    EXPECT_TRUE(holds_complex(z, {{1, 2}, {3, -4}, {5, 6}, {7, -8}})) << binding;
    OA_EXPECT_ERROR(mirror(real(z)), TypeError, "complex64", "float32");
  }
}

}  // namespace
}  // namespace omniarray::test
