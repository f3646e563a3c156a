#include "c_api/handles.hpp"
#include "dynamic/types.hpp"

using namespace omniarray;
using c_api::unwrap;

oa_result oa_device_open(const char* spec, oa_device** device) {
  OA_GUARDED(*OA_GIVEN(device) = c_api::wrap(Device(OA_GIVEN(spec))));
}

oa_result oa_device_default(oa_device** device) {
  OA_GUARDED(*OA_GIVEN(device) = c_api::wrap(default_device()));
}

oa_result oa_device_set_default(oa_device* device) {
  OA_GUARDED(set_default_device(unwrap(OA_GIVEN(device))));
}

oa_result oa_device_count(size_t* count) { OA_GUARDED(*OA_GIVEN(count) = devices().size()); }

oa_result oa_device_at(size_t index, oa_device** device) {
  OA_GUARDED({
    const std::vector<Device> all = devices();
    *OA_GIVEN(device) = c_api::wrap(all[c_api::checked_index(function_name, index, all.size())]);
  });
}

oa_result oa_device_text(oa_device* device, const char* property, const char** text) {
  OA_GUARDED({
    const DeviceInfo& info = unwrap(OA_GIVEN(device)).info();
    const char* kind = std::array{"cpu", "gpu", "other"}.at(static_cast<int>(info.kind));
    const std::array texts{info.id.c_str(), info.backend.c_str(), info.name.c_str(),
                           info.details.c_str(), kind};
    *OA_GIVEN(text) = texts.at(dynamic::choose(function_name, "property", OA_GIVEN(property),
                                               {"id", "backend", "name", "details", "kind"}));
  });
}

oa_result oa_device_number(oa_device* device, const char* property, int64_t* number) {
  OA_GUARDED({
    const Device own = unwrap(OA_GIVEN(device));
    const std::array<std::uint64_t, 4> numbers{static_cast<std::uint64_t>(own.info().compute_units),
                                               own.info().memory_bytes, own.memory().in_use,
                                               own.memory().cached};
    *OA_GIVEN(number) = static_cast<std::int64_t>(numbers.at(
        dynamic::choose(function_name, "property", OA_GIVEN(property),
                        {"compute_units", "memory_bytes", "bytes_in_use", "bytes_cached"})));
  });
}

oa_result oa_synchronize() { return c_api::guarded(synchronize); }
