// Arrays with chosen values and awkward places in memory.
#pragma once

#include <string_view>

#include "support/model.hpp"

namespace omniarray::test {

/// An array of the library, and the model of what it should hold.
struct Twin {
  explicit Twin(const Model& values) : model(values), array(values.upload()) {}
  Twin(Model values, Array held) : model(std::move(values)), array(std::move(held)) {}

  /// The same view of both.
  [[nodiscard]] Twin at(const std::vector<Index>& indices) const;
  [[nodiscard]] Twin permute_dims(const std::vector<int>& axes) const;
  [[nodiscard]] Twin broadcast_to(const Shape& shape) const;
  [[nodiscard]] Twin reshape(const Shape& shape) const;

  Model model;
  Array array;
};

enum class Layout : std::uint8_t { contiguous, transposed, reversed, stepped, offset, broadcast };

inline const std::vector<Layout> all_layouts = {Layout::contiguous, Layout::transposed,
                                                Layout::reversed,   Layout::stepped,
                                                Layout::offset,     Layout::broadcast};

/// Lengths on both sides of the widths of vectors, blocks, work-groups and chunks.
inline const std::vector<std::int64_t> threshold_sizes = {
    1,  2,   15,  16,  17,   31,   32,   33,   63,    64,
    65, 255, 256, 257, 1023, 1024, 1025, 4097, 65537, 1000003};

std::string_view layout_name(Layout layout);

/// A view that holds `values`, which have an axis or more. Elements of the storage that it skips
/// are 77, or true. A broadcast view repeats the first entry along axis 0 instead.
Twin lay_out(const Model& values, Layout layout);

}  // namespace omniarray::test
