// sort and argsort: rows for the device's extension, or else for the host.
#include <algorithm>
#include <omniarray/abi/sort_keys.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/sorting.hpp>
#include <span>

#include "fusion/routine.hpp"
#include "ops/operands.hpp"
#include "runtime/status.hpp"

namespace omniarray {

using namespace detail;

namespace {

template <class Keys>
void sort_through_host(DeviceState& device, const oa_sort_job& job, const Keys& keys) {
  using Bits = typename Keys::Bits;
  std::vector<Bits> elements(job.rows * job.length);
  device.download(elements.data(), job.source, 0, abi::source_bytes(job));
  std::vector<std::int64_t> positions(abi::wants_positions(job) ? elements.size() : 0);

  // Positions break ties, so that any sort is stable.
  std::vector<std::pair<std::uint64_t, std::int64_t>> order(job.length);
  std::vector<Bits> row(job.length);
  for (std::int64_t start = 0; start < std::ssize(elements); start += job.length) {
    std::copy_n(&elements[start], job.length, row.begin());
    for (std::int64_t i = 0; i < job.length; ++i) order[i] = {keys.key(row[i]), i};
    std::sort(order.begin(), order.end());
    for (std::int64_t i = 0; i < job.length; ++i) {
      if (positions.empty()) {
        elements[start + i] = row[order[i].second];
      } else {
        positions[start + i] = order[i].second;
      }
    }
  }
  const void* result = positions.empty() ? static_cast<void*>(elements.data()) : positions.data();
  device.upload(job.target, 0, result, abi::target_bytes(job));
}

/// `shape` is a job without buffers.
Routine sorting_routine(const char* operation, DeviceState& device, const oa_sort_job& shape) {
  const auto* extension = device.extension<oa_sort_extension>(OA_SORT_EXTENSION);
  const bool has_own =
      extension != nullptr &&
      extension->struct_size >= offsetof(oa_sort_extension, sort) + sizeof(void*) &&
      extension->sort != nullptr;
  const char* portable = abi::wants_positions(shape) ? "argsort:portable" : "sort:portable";
  return {has_own ? operation : portable,
          [=, &device](std::span<oa_buffer* const> inputs, oa_buffer* output) {
            oa_sort_job job = shape;
            job.source = inputs[0];
            job.target = output;
            if (has_own) return call_slot(operation, extension->sort, extension->context, &job);
            try {
              abi::with_sort_keys(job, [&](auto keys) { sort_through_host(device, job, keys); });
            } catch (const std::bad_alloc&) {
              fail<MemoryError>(operation, "the host has no room to sort {} elements for {}",
                                job.rows * job.length, device.info().backend);
            }
          }};
}

Array sort_along(const char* operation, const Array& x, int axis, SortOptions options,
                 bool wants_positions) {
  const int along = checked_axis(operation, axis, x.ndim());
  check_real(operation, x.dtype());
  const std::int64_t length = x.shape(along);
  if (x.size() == 0 || length == 1) {
    // Unlike zeros, a product inherits the errors of `x`.
    return wants_positions ? astype(x, int64) * 0 : x.copy();
  }

  const Array rows = moveaxis(x, along, -1);
  const View& view = rows.view();
  const ValuePtr input = view.storage->is_covered_by(view.layout)
                             ? view.storage->value()
                             : record_copy(view.source(), view.dtype);
  const int flags =
      (options.descending ? OA_SORT_DESCENDING : 0) | (wants_positions ? OA_SORT_POSITIONS : 0);
  const oa_sort_job job{.struct_size = sizeof(oa_sort_job),
                        .dtype = static_cast<std::uint16_t>(view.dtype),
                        .flags = static_cast<std::uint16_t>(flags),
                        .rows = x.size() / length,
                        .length = length};
  Array result = make_array(record_routine(view.device, wants_positions ? int64 : view.dtype,
                                           view.layout.shape, {input},
                                           sorting_routine(operation, view.device, job)));
  // Every new array is row-major, so that a reshape of it is a view.
  if (along != x.ndim() - 1) result = moveaxis(result, -1, along).copy();
  return wants_positions ? known_indices(result, length) : result;
}

}  // namespace

Array sort(const Array& x, int axis, SortOptions options) {
  return sort_along("sort", x, axis, options, false);
}

Array argsort(const Array& x, int axis, SortOptions options) {
  return sort_along("argsort", x, axis, options, true);
}

}  // namespace omniarray
