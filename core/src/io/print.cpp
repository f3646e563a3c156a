// Laying an array out as NumPy's str() does.
#include <omniarray/io.hpp>
#include <ostream>

#include "io/words.hpp"
#include "ops/view.hpp"

namespace omniarray {

using namespace detail;

namespace {

constexpr std::size_t line_width = 75;
/// An array with more elements than this shows only so many at each end of an axis.
constexpr std::int64_t summary_threshold = 1000;
constexpr std::int64_t edge_items = 3;
/// Many short axes can leave a summary as large as the array.
constexpr std::int64_t max_shown = 1 << 24;

bool is_cut(const Layout& layout, int axis) {
  return layout.size() > summary_threshold && layout.shape[axis] > 2 * edge_items;
}

/// The elements that are shown, as one view: each axis that is cut becomes its two ends.
Array shown_part(const Array& x) {
  const Layout& layout = x.view().layout;
  if (layout.size() <= summary_threshold) return x;
  Layout edges{.offset = layout.offset};
  const auto add_axis = [&](std::int64_t extent, std::int64_t stride) {
    if (extent == 1) return;  // so that max_shown also bounds the rank
    edges.shape.push_back(extent);
    edges.strides.push_back(stride);
  };
  for (int axis = 0; axis < layout.rank(); ++axis) {
    const std::int64_t extent = layout.shape[axis];
    const std::int64_t stride = layout.strides[axis];
    if (is_cut(layout, axis)) add_axis(2, (extent - edge_items) * stride);
    add_axis(is_cut(layout, axis) ? edge_items : extent, stride);
  }
  if (edges.size() > max_shown) {
    fail<ValueError>("print", "shape {} would show {} elements, over the limit of {}; print a part",
                     to_string(layout.shape), edges.size(), max_shown);
  }
  return make_view(x.view(), std::move(edges));
}

/// The text of an array that has axes and elements.
class Page {
 public:
  explicit Page(const Array& x)
      : layout_(x.view().layout), words_(io::aligned_words(shown_part(x))) {
    add_block(0);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_block(int axis) {
    const bool has_gap = is_cut(layout_, axis);
    const std::int64_t items = has_gap ? 2 * edge_items + 1 : layout_.shape[axis];
    const int inner_axes = layout_.rank() - 1 - axis;
    text_ += '[';
    for (std::int64_t item = 0; item < items; ++item) {
      const bool is_gap = has_gap && item == edge_items;
      if (inner_axes == 0) {
        add_word(is_gap ? "..." : words_[next_word_++], item == 0);
        continue;
      }
      if (item > 0) break_line(inner_axes, axis + 1);
      if (is_gap) {
        text_ += "...";
      } else {
        add_block(axis + 1);
      }
    }
    text_ += ']';
  }

  void add_word(const std::string& word, bool is_first) {
    if (!is_first) {
      text_ += ' ';
      // Every line leaves room for all the closing brackets.
      if (text_.size() - line_start_ + word.size() + layout_.rank() > line_width) {
        text_.erase(text_.find_last_not_of(' ') + 1);
        break_line(1, layout_.rank());
      }
    }
    text_ += word;
  }

  void break_line(int count, int indent) {
    text_.append(count, '\n');
    line_start_ = text_.size();
    text_.append(indent, ' ');
  }

  const Layout& layout_;
  std::vector<std::string> words_;
  std::size_t next_word_ = 0;
  std::string text_;
  std::size_t line_start_ = 0;
};

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Array& x) {
  if (x.size() == 0) return stream << "[]";
  if (x.ndim() == 0) return stream << io::scalar_word(x);
  return stream << Page(x).text();
}

std::ostream& operator<<(std::ostream& stream, DType dtype) { return stream << name(dtype); }

std::ostream& operator<<(std::ostream& stream, const Device& device) {
  return stream << device.id();
}

}  // namespace omniarray
