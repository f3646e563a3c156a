#include "c_api/handles.hpp"
#include "dynamic/types.hpp"
#include "ops/view.hpp"

using namespace omniarray;
using dynamic::List;
using dynamic::Value;

void oa_values::add(const char* name, Value value) {
  items.push_back(
      {name != nullptr ? std::string_view(names.emplace_back(name)) : "", std::move(value)});
}

void oa_values::assign(Value value) {
  items.clear();
  names.clear();
  if (auto* list = std::get_if<List>(&value)) {
    for (Value& item : *list) add(nullptr, std::move(item));
  } else if (!std::holds_alternative<std::monostate>(value)) {
    add(nullptr, std::move(value));
  }
}

std::size_t c_api::checked_index(const char* function, std::size_t index, std::size_t count) {
  if (index >= count)
    detail::fail<IndexError>(function, "there is no entry {} among {}", index, count);
  return index;
}

namespace {

dynamic::Field entry(const char* function_name, const oa_values* values, size_t index) {
  const auto& items = OA_GIVEN(values)->items;
  return {&items[c_api::checked_index(function_name, index, items.size())].value, function_name,
          "the entry"};
}

std::optional<std::int64_t> bound(std::int64_t position) {
  return position == INT64_MIN ? std::nullopt : std::optional(position);
}

}  // namespace

oa_result oa_values_new(oa_values** values) { OA_GUARDED(c_api::give(OA_GIVEN(values))); }

void oa_values_free(oa_values* values) { delete values; }

oa_result oa_values_clear(oa_values* values) { OA_GUARDED(OA_GIVEN(values)->assign({})); }

#define OA_ADD(name, ...) OA_GUARDED(OA_GIVEN(values)->add(name, __VA_ARGS__))

oa_result oa_values_add_none(oa_values* values, const char* name) { OA_ADD(name, {}); }

oa_result oa_values_add_array(oa_values* values, const char* name, const oa_array* array) {
  OA_ADD(name, OA_GIVEN(array)->array);
}

oa_result oa_values_add_bool(oa_values* values, const char* name, int value) {
  OA_ADD(name, Scalar(value != 0));
}

oa_result oa_values_add_int(oa_values* values, const char* name, int64_t value) {
  OA_ADD(name, Scalar(value));
}

oa_result oa_values_add_uint(oa_values* values, const char* name, uint64_t value) {
  OA_ADD(name, Scalar(value));
}

oa_result oa_values_add_real(oa_values* values, const char* name, double value) {
  OA_ADD(name, Scalar(value));
}

oa_result oa_values_add_complex(oa_values* values, const char* name, double re, double im) {
  OA_ADD(name, Scalar(std::complex(re, im)));
}

oa_result oa_values_add_text(oa_values* values, const char* name, const char* text) {
  OA_ADD(name, std::string(OA_GIVEN(text)));
}

oa_result oa_values_add_dtype(oa_values* values, const char* name, int dtype) {
  OA_ADD(name, c_api::checked_dtype(function_name, dtype));
}

oa_result oa_values_add_device(oa_values* values, const char* name, oa_device* device) {
  OA_ADD(name, c_api::unwrap(OA_GIVEN(device)));
}

oa_result oa_values_add_generator(oa_values* values, const char* name, oa_generator* generator) {
  OA_ADD(name, OA_GIVEN(generator)->generator);
}

oa_result oa_values_add_ints(oa_values* values, const char* name, const int64_t* items,
                             size_t count) {
  OA_GUARDED({
    List list;
    list.reserve(count);
    for (size_t n = 0; n < count; ++n) list.emplace_back(Scalar(OA_GIVEN(items)[n]));
    OA_GIVEN(values)->add(name, std::move(list));
  });
}

oa_result oa_values_add_list(oa_values* values, const char* name, const oa_values* items) {
  OA_GUARDED({
    List list;
    for (const dynamic::Named& item : OA_GIVEN(items)->items) list.push_back(item.value);
    OA_GIVEN(values)->add(name, std::move(list));
  });
}

oa_result oa_values_add_slice(oa_values* values, int64_t start, int64_t stop, int64_t step) {
  OA_ADD(nullptr, slice(bound(start), bound(stop), step));
}

oa_result oa_values_add_ellipsis(oa_values* values) { OA_ADD(nullptr, ellipsis); }

oa_result oa_values_add_memory(oa_values* values, const char* intent, void* data, size_t count,
                               int dtype) {
  OA_GUARDED({
    const DType type = c_api::checked_dtype(function_name, dtype);
    const int use =
        dynamic::choose(function_name, "intent", OA_GIVEN(intent), {"in", "out", "inout"});
    const HostMemory memory{count == 0 ? data : OA_GIVEN(data), count,
                            static_cast<size_t>(item_size(type)), type, static_cast<Intent>(use)};
    OA_GIVEN(values)->add(nullptr, Argument(memory));
  });
}

oa_result oa_values_add_bytes(oa_values* values, const void* data, size_t bytes) {
  OA_GUARDED({
    const auto* first = static_cast<const std::byte*>(OA_GIVEN(data));
    OA_GIVEN(values)->add(nullptr, Argument(ValueBytes{{first, first + bytes}}));
  });
}

oa_result oa_values_add_local(oa_values* values, size_t bytes) {
  OA_ADD(nullptr, local_memory(bytes));
}

oa_result oa_values_count(const oa_values* values, size_t* count) {
  OA_GUARDED(*OA_GIVEN(count) = OA_GIVEN(values)->items.size());
}

oa_result oa_values_get_array(const oa_values* values, size_t index, oa_array** array) {
  OA_GUARDED(
      c_api::give(OA_GIVEN(array), dynamic::held<Array>(entry(function_name, values, index))));
}

oa_result oa_values_get_int(const oa_values* values, size_t index, int64_t* value) {
  OA_GUARDED({
    const dynamic::Field field = entry(function_name, values, index);
    const auto* dtype = std::get_if<DType>(field.value);
    const auto* number = std::get_if<Scalar>(field.value);
    const bool* truth = number != nullptr ? std::get_if<bool>(&number->value()) : nullptr;
    *OA_GIVEN(value) = dtype != nullptr   ? static_cast<int>(*dtype)
                       : truth != nullptr ? static_cast<int>(*truth)
                                          : dynamic::Type<int64_t>::read(field);
  });
}

oa_result oa_values_get_real(const oa_values* values, size_t index, double* value) {
  OA_GUARDED(*OA_GIVEN(value) = dynamic::Type<double>::read(entry(function_name, values, index)));
}

oa_result oa_values_get_text(const oa_values* values, size_t index, const char** text) {
  OA_GUARDED(*OA_GIVEN(text) =
                 dynamic::held<std::string>(entry(function_name, values, index)).c_str());
}
