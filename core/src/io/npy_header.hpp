// The header of a .npy file: a magic string, a version, a length, and a Python dictionary.
#pragma once

#include "array/layout.hpp"
#include "io/file.hpp"
#include "io/npy_type.hpp"

namespace omniarray::detail::io {

struct NpyHeader {
  StoredType type;
  Dims shape;
  bool is_fortran_order = false;
  std::uint64_t data_offset = 0;
};

/// Checks too that such an array can exist, and that the file has exactly its data.
NpyHeader read_header(const InputFile& file);

/// Everything before the data, as numpy.save writes it.
std::string format_header(DType dtype, const Dims& shape, bool is_fortran_order);

}  // namespace omniarray::detail::io
