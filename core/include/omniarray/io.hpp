// NumPy's .npy files, and arrays as text.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <omniarray/array.hpp>

namespace omniarray {

/// Reads a .npy file. One in Fortran order gives a transposed view, and float16 gives float32.
/// Throws FileError, or TypeError or ShapeError for a sound file whose array cannot be held.
OA_API Array load(const std::filesystem::path& path, std::optional<Device> device = {});

/// Reads only these entries of the first axis, in steps of 1. The result is in row-major order.
OA_API Array load(const std::filesystem::path& path, Slice rows, std::optional<Device> device = {});

/// The shape of the array in a .npy file, from its header.
OA_API Shape stored_shape(const std::filesystem::path& path);

/// Writes the bytes that `numpy.save` would, to exactly this path. The file is replaced in one
/// step, so after an error or a crash it is either as it was or complete. Throws FileError.
OA_API void save(const std::filesystem::path& path, const Array& x);

/// Prints as NumPy's `str` does, whatever the stream's locale and precision. Of an array with over
/// 1000 elements, only the edges are shown and read.
OA_API std::ostream& operator<<(std::ostream& stream, const Array& x);
/// Such as "float32".
OA_API std::ostream& operator<<(std::ostream& stream, DType dtype);
/// Such as "cuda:0".
OA_API std::ostream& operator<<(std::ostream& stream, const Device& device);

}  // namespace omniarray
