// Moving elements between .npy files and devices, a piece at a time.
#include <cstring>
#include <omniarray/creation.hpp>
#include <omniarray/io.hpp>

#include "io/npy_header.hpp"
#include "ops/view.hpp"

namespace omniarray {

using namespace detail;
using namespace detail::io;

namespace {

/// The most that passes through host memory at a time.
constexpr std::int64_t piece_bytes = 4 << 20;

template <class Word, class Change>
void change_each(std::span<std::byte> bytes, const Change& change) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Word)) {
    Word word;
    std::memcpy(&word, &bytes[at], sizeof word);
    word = change(word);
    std::memcpy(&bytes[at], &word, sizeof word);
  }
}

void swap_bytes(std::span<std::byte> bytes, int item) {
  if (item == 2) change_each<std::uint16_t>(bytes, [](auto w) { return __builtin_bswap16(w); });
  if (item == 4) change_each<std::uint32_t>(bytes, [](auto w) { return __builtin_bswap32(w); });
  if (item == 8) change_each<std::uint64_t>(bytes, [](auto w) { return __builtin_bswap64(w); });
}

/// Kernels rely on a bool being 0 or 1.
void normalise_bools(std::span<std::byte> bytes) {
  const std::size_t whole_words = bytes.size() / 8 * 8;
  change_each<std::uint64_t>(bytes.first(whole_words), [](std::uint64_t word) {
    constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    return ((((word & low_bits) + low_bits) | word) & ~low_bits) >> 7;
  });
  for (std::byte& byte : bytes.subspan(whole_words)) byte = std::min(byte, std::byte{1});
}

/// The bits of the float32 that equals a float16. No step rounds or sees a subnormal.
std::uint32_t widened(std::uint16_t half) {
  const std::uint32_t sign = (half & 0x8000U) << 16;
  const std::uint32_t magnitude = half & 0x7FFFU;
  if (magnitude < 0x400)
    return sign | std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  const std::uint32_t bias = magnitude >= 0x7C00 ? 255 - 31 : 127 - 15;
  return sign | ((magnitude << 13) + (bias << 23));
}

/// Fills `target` with elements from `offset` on, as an array holds them.
void read_piece(const InputFile& file, std::uint64_t offset, const StoredType& type,
                std::span<std::byte> target) {
  // Halves start in the upper part, which the floats reach only once it has been read.
  const std::span stored = type.is_half() ? target.last(target.size() / 2) : target;
  file.read(offset, stored);
  if (type.is_swapped) swap_bytes(stored, type.bytes / (is_complex(type.dtype) ? 2 : 1));
  if (type.dtype == bool_) normalise_bools(target);
  if (!type.is_half()) return;
  const std::byte* next = stored.data();
  change_each<std::uint32_t>(target, [&next](std::uint32_t) {
    std::uint16_t half = 0;
    std::memcpy(&half, std::exchange(next, next + sizeof half), sizeof half);
    return widened(half);
  });
}

/// Appends the elements in row-major order, by way of `staging`.
void write_in_pieces(Replacement& file, const Array& x, std::span<std::byte> staging) {
  const std::int64_t bytes = x.size() * item_size(x.dtype());
  if (bytes <= std::ssize(staging)) {
    x.read(staging.first(bytes));
    return file.append(staging.first(bytes));
  }
  const std::int64_t rows = x.shape(0);
  const std::int64_t step = std::ssize(staging) / (bytes / rows);
  for (std::int64_t row = 0; row < rows; row += std::max<std::int64_t>(step, 1)) {
    write_in_pieces(file, step == 0 ? x[row] : x[slice(row, row + step)], staging);
  }
}

void write_elements(Replacement& file, const Array& x) {
  const View& view = x.view();
  const std::int64_t bytes = x.size() * item_size(view.dtype);
  // A view of part of a pending array must not compute the rest.
  const Value& value = *view.storage->value();
  if (std::cmp_greater_equal(bytes, value.bytes()) || is_filled(value)) {
    const oa_array_descriptor place = x.descriptor();
    if (place.address != nullptr && (place.contiguity & OA_C_CONTIGUOUS) != 0) {
      return file.append(std::span(static_cast<const std::byte*>(place.address), bytes));
    }
  }
  std::vector<std::byte> staging(std::min(bytes, piece_bytes));
  write_in_pieces(file, x, staging);
}

/// An open file, and its header.
struct NpyFile {
  explicit NpyFile(const std::filesystem::path& path)
      : file(fmt::format("load: '{}'", path.string()), path), header(read_header(file)) {}

  /// Fills `target` with the elements from number `first` on, in the file's order.
  void read(std::int64_t first, std::span<std::byte> target) const {
    read_piece(file, header.data_offset + first * header.type.bytes, header.type, target);
  }

  /// The same, as a new array.
  Array read(std::int64_t first, const Dims& shape, DeviceState& state) const {
    const DType dtype = header.type.dtype;
    check_type(file.context(), state, dtype);
    Array array = allocate_array(state, dtype, shape);
    oa_buffer* buffer = array.view().storage->value()->buffer.get();
    const std::int64_t bytes = array.size() * item_size(dtype);
    std::vector<std::byte> staging(state.is_host() ? 0 : std::min(bytes, piece_bytes));
    for (std::int64_t done = 0; done < bytes; done += piece_bytes) {
      const std::span piece(
          state.is_host() ? reinterpret_cast<std::byte*>(buffer) + done : staging.data(),
          std::min(bytes - done, piece_bytes));
      read(first + done / item_size(dtype), piece);
      if (!state.is_host()) state.upload(buffer, done, piece.data(), piece.size());
    }
    return array;
  }

  /// In Fortran order, the same rows are a short run in each column.
  Array read_across_columns(std::int64_t first, const Dims& shape, DeviceState& state) const {
    constexpr std::int64_t least_run = 256;
    const DType dtype = header.type.dtype;
    check_type(file.context(), state, dtype);
    Array array = allocate_array(state, dtype, shape);
    const std::int64_t columns = array.size() / shape[0];
    const std::int64_t step = std::max(piece_bytes / item_size(dtype) / columns, least_run);
    Shape reversed(shape.rbegin(), shape.rend());
    std::vector<std::byte> runs;
    for (std::int64_t row = 0; row < shape[0]; row += step) {
      reversed.back() = std::min(step, shape[0] - row);
      const std::int64_t run_bytes = reversed.back() * item_size(dtype);
      runs.resize(columns * run_bytes);
      for (std::int64_t column = 0; column < columns; ++column) {
        read(column * header.shape[0] + first + row,
             std::span(runs).subspan(column * run_bytes, run_bytes));
      }
      array[slice(row, row + step)] = from_bytes(runs, reversed, dtype, Device(state)).T();
    }
    return array;
  }

  InputFile file;
  NpyHeader header;
};

}  // namespace

Array load(const std::filesystem::path& path, std::optional<Device> device) {
  const NpyFile npy(path);
  Dims shape = npy.header.shape;
  if (npy.header.is_fortran_order) std::ranges::reverse(shape);
  const Array array = npy.read(0, shape, device_or_default(device));
  return npy.header.is_fortran_order ? array.T() : array;
}

Array load(const std::filesystem::path& path, Slice rows, std::optional<Device> device) {
  const NpyFile npy(path);
  Dims shape = npy.header.shape;
  if (shape.empty()) fail<ShapeError>(npy.file.context(), "an array with no axes has no rows");
  if (rows.step != 1) {
    fail<ValueError>(npy.file.context(), "the rows' step must be 1, not {}", rows.step);
  }
  const auto clipped = [extent = shape[0]](std::int64_t bound) {
    return std::clamp<std::int64_t>(bound < 0 ? bound + extent : bound, 0, extent);
  };
  const std::int64_t first = clipped(rows.start.value_or(0));
  shape[0] = std::max<std::int64_t>(clipped(rows.stop.value_or(shape[0])) - first, 0);
  DeviceState& state = device_or_default(device);
  if (product(shape) == 0) return npy.read(0, shape, state);
  return npy.header.is_fortran_order ? npy.read_across_columns(first, shape, state)
                                     : npy.read(product(shape) / shape[0] * first, shape, state);
}

Shape stored_shape(const std::filesystem::path& path) {
  const NpyFile npy(path);
  return {npy.header.shape.begin(), npy.header.shape.end()};
}

void save(const std::filesystem::path& path, const Array& x) {
  const Layout& layout = x.view().layout;
  const bool is_fortran_order = !layout.is_contiguous() && layout.reversed_axes().is_contiguous();
  const std::string header = format_header(x.dtype(), layout.shape, is_fortran_order);
  const std::uint64_t bytes = x.size() * item_size(x.dtype());

  try {
    Replacement file(fmt::format("save: '{}'", path.string()), path);
    if (bytes > piece_bytes) file.reserve(header.size() + bytes);
    file.append(std::as_bytes(std::span(header)));
    write_elements(file, is_fortran_order ? x.T() : x);
    file.commit();
  } catch (...) {
    // An exception that no one catches runs no destructors, and would leave the temporary file.
    throw;
  }
}

}  // namespace omniarray
