#include <omniarray/creation.hpp>
#include <omniarray/dlpack.hpp>
#include <omniarray/interop.hpp>
#include <omniarray/type_info.hpp>

#include "c_api/handles.hpp"
#include "ops/view.hpp"

using namespace omniarray;
using c_api::give;

namespace {

Shape shape_of(const char* function_name, size_t rank, const int64_t* shape) {
  if (rank > OA_MAX_RANK)
    detail::fail<ShapeError>(function_name, "{} axes are more than the limit of {}", rank,
                             OA_MAX_RANK);
  return rank == 0 ? Shape() : Shape(OA_GIVEN(shape), shape + rank);
}

/// No bytes need no address.
std::span<std::byte> bytes_at(const char* function_name, const void* data, size_t bytes) {
  return {static_cast<std::byte*>(const_cast<void*>(bytes == 0 ? data : OA_GIVEN(data))), bytes};
}

}  // namespace

DType c_api::checked_dtype(const char* function, int dtype) {
  const auto found =
      std::ranges::find(element_types, dtype, [](DType own) { return static_cast<int>(own); });
  if (found == element_types.end())
    detail::fail<TypeError>(function, "{} is not an element type", dtype);
  return *found;
}

void oa_array_free(oa_array* array) { delete array; }

oa_result oa_dtype_find(const char* name, int* dtype) {
  OA_GUARDED({
    const auto found = std::ranges::find(element_types, OA_GIVEN(name), omniarray::name);
    if (found == element_types.end())
      detail::fail<TypeError>(function_name, "'{}' is not an element type", name);
    *OA_GIVEN(dtype) = static_cast<int>(*found);
  });
}

oa_result oa_dtype_name(int dtype, const char** name) {
  OA_GUARDED(*OA_GIVEN(name) = omniarray::name(c_api::checked_dtype(function_name, dtype)).data());
}

oa_result oa_array_from_host(const void* data, size_t bytes, int dtype, size_t rank,
                             const int64_t* shape, oa_array** array) {
  OA_GUARDED(give(OA_GIVEN(array), from_bytes(bytes_at(function_name, data, bytes),
                                              shape_of(function_name, rank, shape),
                                              c_api::checked_dtype(function_name, dtype))));
}

oa_result oa_array_wrap(void* data, size_t bytes, int dtype, size_t rank, const int64_t* shape,
                        oa_array** array) {
  OA_GUARDED(give(
      OA_GIVEN(array),
      detail::wrap_bytes(bytes_at(function_name, data, bytes), shape_of(function_name, rank, shape),
                         c_api::checked_dtype(function_name, dtype), {})));
}

oa_result oa_array_to_host(const oa_array* array, void* data, size_t bytes) {
  OA_GUARDED(OA_GIVEN(array)->array.read(bytes_at(function_name, data, bytes)));
}

oa_result oa_array_item(const oa_array* array, double* value) {
  OA_GUARDED(*OA_GIVEN(value) = OA_GIVEN(array)->array.item<double>());
}

oa_result oa_array_wait(const oa_array* array) { OA_GUARDED(OA_GIVEN(array)->array.wait()); }

oa_result oa_array_dtype(const oa_array* array, int* dtype) {
  OA_GUARDED(*OA_GIVEN(dtype) = static_cast<int>(OA_GIVEN(array)->array.dtype()));
}

oa_result oa_array_device(const oa_array* array, oa_device** device) {
  OA_GUARDED(*OA_GIVEN(device) = c_api::wrap(OA_GIVEN(array)->array.device()));
}

oa_result oa_array_rank(const oa_array* array, size_t* rank) {
  OA_GUARDED(*OA_GIVEN(rank) = OA_GIVEN(array)->array.ndim());
}

oa_result oa_array_extent(const oa_array* array, int axis, int64_t* extent) {
  OA_GUARDED(*OA_GIVEN(extent) = OA_GIVEN(array)->array.shape(axis));
}

oa_result oa_array_bytes(const oa_array* array, size_t* bytes) {
  OA_GUARDED({
    const Array& x = OA_GIVEN(array)->array;
    *OA_GIVEN(bytes) = x.size() * item_size(x.dtype());
  });
}

oa_result oa_array_get(const oa_array* array, const oa_values* index, oa_array** result) {
  OA_GUARDED(
      give(OA_GIVEN(result), dynamic::index(OA_GIVEN(array)->array, OA_GIVEN(index)->items)));
}

oa_result oa_array_set(const oa_array* array, const oa_values* index, const oa_array* source) {
  OA_GUARDED(dynamic::index(OA_GIVEN(array)->array, OA_GIVEN(index)->items)
                 .assign(OA_GIVEN(source)->array));
}

oa_result oa_array_from_dlpack(DLManagedTensorVersioned* tensor, oa_array** array) {
  OA_GUARDED({
    Array imported = from_dlpack(tensor);
    give(OA_GIVEN(array), std::move(imported));
  });
}

oa_result oa_array_to_dlpack(const oa_array* array, DLManagedTensorVersioned** tensor) {
  OA_GUARDED({
    DLManagedTensorVersioned*& target = *OA_GIVEN(tensor);
    target = to_dlpack(OA_GIVEN(array)->array);
  });
}

oa_result oa_generator_new(uint64_t seed, oa_generator** generator) {
  OA_GUARDED(give(OA_GIVEN(generator), std::make_shared<random::Generator>(seed)));
}

void oa_generator_free(oa_generator* generator) { delete generator; }
