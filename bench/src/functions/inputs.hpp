// What the rows of functions work on. comparison/inputs.py makes the same values for the peers.
#pragma once

#include <filesystem>
#include <omniarray/omniarray.hpp>
#include <vector>

namespace bench {

namespace oa = omniarray;

/// Evaluated arrays of one size on the default device. No row changes them.
struct Inputs {
  Inputs(oa::DType type, std::int64_t size);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs();

  oa::DType dtype;
  std::int64_t n;
  std::int64_t rows;
  std::int64_t columns;

  oa::Array x, y, z;   ///< reals in [-4, 4), integers in [-1000, 1000), or bools
  oa::Array positive;  ///< in [1, 8)
  oa::Array small;     ///< in [-0.4, 0.4)
  oa::Array near_one;  ///< whose product stays finite
  oa::Array sorted;
  oa::Array matrix, other_matrix;  ///< `x` and `y` as rows and columns
  oa::Array row, column;           ///< of `matrix`

  oa::Array mask;            ///< half true
  oa::Array indices;         ///< int64, into `x`
  oa::Array permutation;     ///< int64, each position in `x` once
  oa::Array column_indices;  ///< int64, of the shape of `matrix`
  oa::Array labels;          ///< int64 in [0, 256)
  oa::Array counts;          ///< int32 in [0, 3)

  std::vector<std::byte> bytes;  ///< of `x`
  std::filesystem::path file;    ///< holds `x`, if that is float32
};

/// What one row may change.
struct Scratch {
  explicit Scratch(const Inputs& inputs);

  oa::Array x;       ///< starts as Inputs::x
  oa::Array matrix;  ///< a view of `x`
  std::vector<std::byte> bytes;
  oa::random::Generator generator{1};
};

/// Those of a type and size, which are made once.
const Inputs& inputs_for(oa::DType dtype, std::int64_t size);

}  // namespace bench
