#include "runtime/device_state.hpp"

#include <fmt/core.h>

#include <cstring>
#include <span>

#include "runtime/profiler.hpp"
#include "runtime/status.hpp"

namespace omniarray::detail {
namespace {

std::string text_of(std::span<const char> field) {
  return {field.data(), strnlen(field.data(), field.size())};
}

}  // namespace

DeviceState::DeviceState(const oa_plugin& plugin, std::uint32_t index)
    : plugin_(plugin), index_(index) {
  declared_.struct_size = sizeof declared_;
  call_slot({}, plugin.describe_device, index, &declared_);
  // A plugin that lacks the slots for what it declares does without it.
  if (plugin.launch_grid == nullptr) declared_.dialects = 0;
  if (plugin.wrap == nullptr || plugin.unwrap == nullptr) declared_.flags &= ~OA_DEVICE_WRAPS;
  info_ = {.id = fmt::format("{}:{}", plugin.name, index),
           .backend = plugin.name,
           .name = text_of(declared_.name),
           .details = text_of(declared_.details),
           .kind = declared_.kind == OA_DEVICE_CPU   ? DeviceKind::cpu
                   : declared_.kind == OA_DEVICE_GPU ? DeviceKind::gpu
                                                     : DeviceKind::other,
           .priority = declared_.priority,
           .compute_units = static_cast<int>(declared_.compute_units),
           .memory_bytes = declared_.memory_bytes,
           .exact_float32 = (declared_.flags & OA_DEVICE_EXACT_FLOAT32) != 0};
  for (int dtype = 0; dtype < OA_DTYPE_COUNT; ++dtype) {
    if ((declared_.dtypes >> dtype & 1U) != 0) info_.dtypes.push_back(static_cast<DType>(dtype));
  }
}

oa_device* DeviceState::open() {
  if (oa_device* handle = handle_) return handle;
  profiler::start_from_environment();
  const std::scoped_lock lock(opening_);
  if (handle_ == nullptr) {
    oa_device* handle = nullptr;
    call_slot(info_.id, plugin_.open_device, index_, reinterpret_cast<oa_pool*>(&pool_), &handle);
    handle_ = handle;
    profiler::note_open_device();
  }
  return handle_;
}

oa_buffer* DeviceState::allocate(std::uint64_t bytes) {
  oa_buffer* buffer = nullptr;
  call_slot(info_.id, plugin_.allocate, open(), bytes, &buffer);
  return buffer;
}

void DeviceState::deallocate(oa_buffer* buffer, std::uint64_t bytes) {
  plugin_.deallocate(handle_, buffer, bytes);
}

void DeviceState::upload(oa_buffer* target, std::uint64_t offset, const void* source,
                         std::uint64_t bytes) {
  if (bytes == 0) return;
  profiler::Span span;
  call_slot(info_.id, plugin_.upload, open(), target, offset, source, bytes);
  span.finish_transfer("upload", *this, bytes);
}

void DeviceState::download(void* target, oa_buffer* source, std::uint64_t offset,
                           std::uint64_t bytes) {
  if (bytes == 0) return;
  if (profiler::active()) synchronize();  // or the wait for kernels would count as transfer time
  profiler::Span span;
  call_slot(info_.id, plugin_.download, open(), target, source, offset, bytes);
  span.finish_transfer("download", *this, bytes);
}

oa_buffer* DeviceState::wrap(void* address, std::uint64_t bytes) {
  if (is_host()) return static_cast<oa_buffer*>(address);
  oa_buffer* buffer = nullptr;
  if ((declared_.flags & OA_DEVICE_WRAPS) != 0) {
    call_slot(info_.id, plugin_.wrap, open(), address, bytes, &buffer);
  }
  return buffer;
}

void DeviceState::unwrap(oa_buffer* buffer) {
  if (!is_host()) call_slot(info_.id, plugin_.unwrap, handle_.load(), buffer);
}

oa_kernel* DeviceState::compile(const oa_unit& unit) {
  oa_kernel* kernel = nullptr;
  call_slot(info_.id, plugin_.compile, open(), &unit, &kernel);
  return kernel;
}

void DeviceState::launch(oa_kernel* kernel, const oa_launch& launch) {
  call_slot(info_.id, plugin_.launch, handle_.load(), kernel, &launch);
}

void DeviceState::launch(oa_kernel* kernel, const oa_grid& grid) {
  call_slot(info_.id, plugin_.launch_grid, handle_.load(), kernel, &grid);
}

void DeviceState::release(oa_kernel* kernel) { plugin_.release_kernel(handle_, kernel); }

void DeviceState::synchronize() {
  if (is_open()) call_slot(info_.id, plugin_.synchronize, handle_.load());
}

DeviceState::Event DeviceState::record_event() {
  if (plugin_.record_event == nullptr) return {};
  oa_event* event = nullptr;
  call_slot(info_.id, plugin_.record_event, open(), &event);
  return {event, {this}};
}

double DeviceState::elapsed(const Event& start, const Event& end) {
  double seconds = 0;
  call_slot(info_.id, plugin_.elapsed, handle_.load(), start.get(), end.get(), &seconds);
  return seconds;
}

bool DeviceState::is_done(const Event& event) {
  int is_done = 0;
  call_slot(info_.id, plugin_.query_event, handle_.load(), event.get(), &is_done);
  return is_done != 0;
}

void DeviceState::ReleaseEvent::operator()(oa_event* event) const {
  device->plugin_.release_event(device->handle_, event);
}

}  // namespace omniarray::detail
