// The extension "native" as a C++ class. abi/native.h states the contract of each member.
#pragma once

#include <omniarray/abi/native.h>

#include <omniarray/sdk/backend.hpp>

namespace omniarray::sdk {

class NativeHandles {
 public:
  struct Adopted {
    oa_buffer* buffer;
    std::uint64_t offset;
  };

  NativeHandles(oa_native_api api, void* device, void* context, void* queue)
      : table_{sizeof table_, api,      this,      device,   context,
               queue,         on_adopt, on_disown, on_order, on_settle} {}
  virtual ~NativeHandles() = default;
  NativeHandles(const NativeHandles&) = delete;
  NativeHandles& operator=(const NativeHandles&) = delete;

  /// What Device::extension gives for OA_NATIVE_EXTENSION.
  [[nodiscard]] const oa_native_extension* table() const { return &table_; }

 private:
  virtual Adopted adopt(void* handle, std::int64_t first, std::int64_t end) = 0;
  virtual void disown(oa_buffer* buffer) = 0;
  virtual void order(void* first, void* then) = 0;
  virtual void settle() {}

  static oa_status on_adopt(void* self, void* handle, std::int64_t first, std::int64_t end,
                            oa_buffer** buffer, std::uint64_t* offset, oa_error* error) {
    return guarded(error, [&] {
      const Adopted adopted = static_cast<NativeHandles*>(self)->adopt(handle, first, end);
      *buffer = adopted.buffer;
      *offset = adopted.offset;
    });
  }
  static void on_disown(void* self, oa_buffer* buffer) {
    oa_error ignored;  // the next call on a failed device reports it
    guarded(&ignored, [&] { static_cast<NativeHandles*>(self)->disown(buffer); });
  }
  static oa_status on_order(void* self, void* first, void* then, oa_error* error) {
    return guarded(error, [&] { static_cast<NativeHandles*>(self)->order(first, then); });
  }
  static void on_settle(void* self) {
    oa_error ignored;
    guarded(&ignored, [&] { static_cast<NativeHandles*>(self)->settle(); });
  }

  oa_native_extension table_;
};

}  // namespace omniarray::sdk
