#include "ops/library_product.hpp"

#include <omniarray/abi/matmul.h>

#include <algorithm>
#include <omniarray/elementwise.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/reductions.hpp>

#include "fusion/routine.hpp"
#include "ops/complex.hpp"
#include "runtime/status.hpp"

namespace omniarray::detail {
namespace {

/// A long shared axis is cut into chunks, whose products the core adds up. That keeps float32
/// accurate, and gives a small result enough parallel work. A chunk is at least this long, and this
/// many times the result's shorter side, so that the partial results are small beside the operands.
constexpr std::int64_t min_chunk = 4096;
constexpr std::int64_t chunk_per_side = 32;
constexpr std::int64_t min_chunks = 4;
/// A result this small occupies one compute unit of a GPU, so there its chunks are made as many as
/// the units, in multiples of this length.
constexpr std::int64_t small_result = 1 << 14;
constexpr std::int64_t short_chunk = 256;

// The axes of a layout of matrices.
int row_axis(const Layout& layout) { return layout.rank() - 2; }
int column_axis(const Layout& layout) { return layout.rank() - 1; }

/// The first matrix, if the ABI can describe the layout.
std::optional<oa_matrices> as_matrices(const Layout& layout) {
  for (int axis = 0; axis < row_axis(layout); ++axis) {
    if (layout.shape[axis] > 1 && layout.strides[axis] < 0) return std::nullopt;
  }
  for (const bool is_transposed : {false, true}) {
    const int outer = is_transposed ? column_axis(layout) : row_axis(layout);
    const int inner = is_transposed ? row_axis(layout) : column_axis(layout);
    const std::int64_t length = layout.shape[inner];
    const std::int64_t leading = layout.shape[outer] == 1 ? length : layout.strides[outer];
    if ((length == 1 || layout.strides[inner] == 1) && leading >= length) {
      return oa_matrices{
          .offset = layout.offset, .leading = leading, .is_transposed = is_transposed ? 1U : 0U};
    }
  }
  return std::nullopt;
}

/// An operand as the library will see it: in place if possible, or else in a dense copy.
class Factor {
 public:
  Factor(const Array& x, const Dims& batch, DType dtype)
      : view_(x.view()), distinct_(view_.layout), dtype_(dtype) {
    Dims shape = batch;
    for (const int axis : {-2, -1}) shape.push_back(x.shape(axis));
    for (int axis = 0; axis < row_axis(distinct_); ++axis) {
      if (distinct_.strides[axis] == 0) distinct_.shape[axis] = 1;
    }
    needs_copy_ = view_.dtype != dtype || !as_matrices(distinct_);
    layout = (needs_copy_ ? Layout::dense(distinct_.shape) : distinct_).broadcast(shape);
  }

  [[nodiscard]] ValuePtr value() const {
    if (!needs_copy_) return view_.storage->value();
    return astype(make_view(view_, distinct_), dtype_).view().storage->value();
  }

  /// Whether the library can have it without a kernel running first.
  [[nodiscard]] bool is_ready() const { return !needs_copy_ && is_filled(*view_.storage->value()); }

  Layout layout;  ///< in `value()`

 private:
  const View& view_;
  Layout distinct_;
  DType dtype_;
  bool needs_copy_;
};

/// Where matrices in a row all meet the same `b`, makes them one taller matrix.
void stack_rows(Layout& a, Layout& b) {
  for (int axis = row_axis(a) - 1; axis >= 0; --axis) {
    if (b.shape[axis] > 1 && b.strides[axis] != 0) return;
    Dims shape = a.shape;
    shape[axis + 1] *= shape[axis];
    shape.erase(shape.begin() + axis);
    std::optional<Layout> taller = a.reshaped(shape);
    if (!taller || !as_matrices(*taller)) return;
    a = std::move(*taller);
    b.erase_axis(axis);
  }
}

/// A batch axis, with the stride of each operand.
struct Loop {
  std::int64_t extent = 1;
  std::int64_t a = 0;
  std::int64_t b = 0;
  std::int64_t c = 0;
};

/// The calls that give the products of `chunks` runs of the shared axis, one result after another.
class Calls {
 public:
  Calls(DType dtype, Layout a, Layout b, std::int64_t start, std::int64_t length,
        std::int64_t chunks)
      : chunks_(chunks) {
    const auto cut = [&](Layout& layout, int axis) {
      const std::int64_t stride = layout.strides[axis];
      layout.offset += start * stride;
      layout.shape[axis] = length;
      layout.insert_axis(0, chunks);
      layout.strides[0] = length * stride;
    };
    cut(a, column_axis(a));
    cut(b, row_axis(b));
    const std::int64_t n = b.shape.back();
    first_ = {.struct_size = sizeof(oa_product),
              .type = dtype == float32     ? OA_PRODUCT_FLOAT32
                      : dtype == float64   ? OA_PRODUCT_FLOAT64
                      : dtype == complex64 ? OA_PRODUCT_COMPLEX64
                                           : OA_PRODUCT_COMPLEX128,
              .m = a.shape[row_axis(a)],
              .n = n,
              .k = length,
              .a = as_matrices(a).value(),
              .b = as_matrices(b).value(),
              .c = {.leading = n}};
    size_ = first_.m * n;
    for (int axis = row_axis(a) - 1; axis >= 0; --axis) {
      add_loop({a.shape[axis], a.strides[axis], b.strides[axis], size_});
      size_ *= a.shape[axis];
    }
    give_longest_loop_to_library();
  }

  [[nodiscard]] std::int64_t count() const {
    std::int64_t count = 1;
    for (const Loop& loop : loops_) count *= loop.extent;
    return count;
  }

  /// The last has the greatest offsets. None has buffers.
  [[nodiscard]] oa_product operator[](std::int64_t index) const {
    oa_product product = first_;
    for (const Loop& loop : loops_) {
      const std::int64_t step = index % loop.extent;
      index /= loop.extent;
      product.a.offset += step * loop.a;
      product.b.offset += step * loop.b;
      product.c.offset += step * loop.c;
    }
    return product;
  }

  /// The sum over the chunks.
  [[nodiscard]] Array record(const oa_matmul& library, const std::vector<ValuePtr>& inputs,
                             DType dtype) const {
    const auto run = [&library, calls = *this](std::span<oa_buffer* const> factors,
                                               oa_buffer* output) {
      for (std::int64_t index = 0; index < calls.count(); ++index) {
        oa_product product = calls[index];
        product.a.buffer = factors[0];
        product.b.buffer = factors[1];
        product.c.buffer = output;
        call_slot(library.name, library.multiply, library.context, &product);
      }
    };
    const Dims shape = chunks_ == 1 ? Dims{size_} : Dims{chunks_, size_ / chunks_};
    Array result = make_array(record_routine(inputs[0]->device, part_type(dtype),
                                             is_complex(dtype) ? shape_of_pairs(shape) : shape,
                                             inputs, {.name = library.name, .run = run}));
    if (chunks_ > 1) result = sum(result, 0);
    return is_complex(dtype) ? from_pairs(result) : result;
  }

 private:
  /// It lies outside the others, and joins the last if they step as one.
  void add_loop(const Loop& loop) {
    if (loop.extent == 1) return;
    Loop* inner = loops_.empty() ? nullptr : &loops_.back();
    if (inner != nullptr && loop.a == inner->a * inner->extent &&
        loop.b == inner->b * inner->extent) {
      inner->extent *= loop.extent;
    } else {
      loops_.push_back(loop);
    }
  }

  void give_longest_loop_to_library() {
    first_.batch = 1;
    if (loops_.empty()) return;
    const auto longest = std::ranges::max_element(loops_, {}, &Loop::extent);
    first_.batch = longest->extent;
    first_.a.batch_stride = longest->a;
    first_.b.batch_stride = longest->b;
    first_.c.batch_stride = longest->c;
    loops_.erase(longest);
  }

  oa_product first_{};
  std::vector<Loop> loops_;  ///< the batch axes that one call cannot cover
  std::int64_t chunks_;
  std::int64_t size_ = 0;  ///< of all the results
};

/// The parts whose results add up to the product: the whole, or equal chunks and what is left over.
std::vector<Calls> plan_calls(const DeviceState& device, DType dtype, Layout a, Layout b) {
  stack_rows(a, b);
  const std::int64_t k = a.shape.back();
  const std::int64_t side = std::min(a.shape[row_axis(a)], b.shape.back());
  std::int64_t chunk = std::max(min_chunk, side * chunk_per_side);
  if (k < chunk * min_chunks) return {Calls(dtype, a, b, 0, k, 1)};
  if (!device.is_host() && a.size() / k <= small_result / b.shape.back()) {
    const std::int64_t share = k / std::max(device.info().compute_units, 1);
    chunk = std::min(chunk, (share / short_chunk + 1) * short_chunk);
  }
  std::vector<Calls> parts = {Calls(dtype, a, b, 0, chunk, k / chunk)};
  if (const std::int64_t rest = k % chunk; rest > 0) {
    parts.emplace_back(dtype, a, b, k - rest, rest, 1);
  }
  return parts;
}

}  // namespace

std::optional<Array> library_product(std::string_view operation, const Array& a, const Array& b,
                                     const Dims& batch, DType dtype, bool is_required) {
  DeviceState& device = a.view().device;
  const auto* library =
      is_inexact(dtype) ? device.extension<oa_matmul>(OA_MATMUL_EXTENSION) : nullptr;
  if (library == nullptr || library->struct_size < offsetof(oa_matmul, multiply) + sizeof(void*)) {
    if (!is_required) return std::nullopt;
    fail<DeviceError>(operation, "{} has no library for products of {}; use another method",
                      device.info().id, name(dtype));
  }

  const Factor left(a, batch, dtype);
  const Factor right(b, batch, dtype);
  const std::vector<Calls> parts = plan_calls(device, dtype, left.layout, right.layout);
  const oa_product typical = parts.front()[0];
  // A matrix that meets only a vector is read once, so it is better computed in the same kernel.
  const bool should_fuse = typical.n == 1 ? !left.is_ready() : typical.m == 1 && !right.is_ready();
  if (!is_required && (should_fuse || library->is_worthwhile(library->context, &typical) == 0)) {
    return std::nullopt;
  }
  try {
    for (const Calls& part : parts) {
      const oa_product last = part[part.count() - 1];
      call_slot(operation, library->prepare, library->context, &last);
    }
  } catch (const StatusError& error) {
    if (is_required || error.status != OA_UNAVAILABLE) throw;
    return std::nullopt;
  }

  const std::vector<ValuePtr> inputs = {left.value(), right.value()};
  const Array total = parts.front().record(*library, inputs, dtype);
  return parts.size() == 1 ? total : total + parts.back().record(*library, inputs, dtype);
}

}  // namespace omniarray::detail
