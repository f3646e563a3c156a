#include <omniarray/sdk/backend.hpp>

namespace omniarray::sdk {
namespace {

// Written once by the core's loader, before any other call.
const oa_services* services = nullptr;
std::unique_ptr<Backend> (*start_backend)() = nullptr;
Backend* backend = nullptr;

void check(oa_status status, const oa_error& error) {
  if (status != OA_OK) throw Failure(status, error.message, error.cure);
}

Device& unwrap(oa_device* device) { return *reinterpret_cast<Device*>(device); }
Compiled& unwrap(oa_kernel* kernel) { return *reinterpret_cast<Compiled*>(kernel); }
Event& unwrap(oa_event* event) { return *reinterpret_cast<Event*>(event); }

void fill_device_slots(oa_plugin& table) {
  table.list_devices = [](const oa_services* offered, uint32_t* count, oa_error* error) {
    return guarded(error, [&] {
      services = offered;
      backend = start_backend().release();
      *count = backend->device_count();
    });
  };
  table.describe_device = [](uint32_t index, oa_device_info* info, oa_error* error) {
    return guarded(error, [&] {
      backend->describe(static_cast<int>(index), *info);
      info->units = 1U << OA_UNIT_PROGRAM | (info->dialects != 0 ? 1U << OA_UNIT_SOURCE : 0);
      info->operation_count = OA_OPERATION_COUNT;
    });
  };
  table.open_device = [](uint32_t index, oa_pool* pool, oa_device** device, oa_error* error) {
    return guarded(error, [&] {
      *device =
          reinterpret_cast<oa_device*>(backend->open(static_cast<int>(index), pool).release());
    });
  };
  table.extension = [](oa_device* device, const char* name) {
    const void* found = nullptr;
    oa_error ignored;
    guarded(&ignored, [&] { found = unwrap(device).extension(name); });
    return found;
  };
  table.synchronize = [](oa_device* device, oa_error* error) {
    return guarded(error, [&] { unwrap(device).synchronize(); });
  };
}

void fill_memory_slots(oa_plugin& table) {
  table.allocate = [](oa_device* device, uint64_t bytes, oa_buffer** buffer, oa_error* error) {
    return guarded(error, [&] { *buffer = unwrap(device).allocate(bytes); });
  };
  table.deallocate = [](oa_device* device, oa_buffer* buffer, uint64_t bytes) {
    unwrap(device).deallocate(buffer, bytes);
  };
  table.upload = [](oa_device* device, oa_buffer* target, uint64_t offset, const void* source,
                    uint64_t bytes, oa_error* error) {
    return guarded(error, [&] { unwrap(device).upload(target, offset, source, bytes); });
  };
  table.download = [](oa_device* device, void* target, oa_buffer* source, uint64_t offset,
                      uint64_t bytes, oa_error* error) {
    return guarded(error, [&] { unwrap(device).download(target, source, offset, bytes); });
  };
  table.wrap = [](oa_device* device, void* address, uint64_t bytes, oa_buffer** buffer,
                  oa_error* error) {
    return guarded(error, [&] { *buffer = unwrap(device).wrap(address, bytes); });
  };
  table.unwrap = [](oa_device* device, oa_buffer* buffer, oa_error* error) {
    return guarded(error, [&] { unwrap(device).unwrap(buffer); });
  };
}

void fill_kernel_slots(oa_plugin& table) {
  table.compile = [](oa_device* device, const oa_unit* unit, oa_kernel** kernel, oa_error* error) {
    return guarded(error, [&] {
      std::unique_ptr<Compiled> compiled;
      if (unit->tag == OA_UNIT_SOURCE) {
        compiled = unwrap(device).compile_source(*static_cast<const oa_source*>(unit->content));
      } else {
        compiled = unwrap(device).compile(Program(*static_cast<const oa_program*>(unit->content)));
      }
      *kernel = reinterpret_cast<oa_kernel*>(compiled.release());
    });
  };
  table.launch = [](oa_device*, oa_kernel* kernel, const oa_launch* launch, oa_error* error) {
    return guarded(error, [&] { static_cast<Kernel&>(unwrap(kernel)).launch(*launch); });
  };
  table.launch_grid = [](oa_device*, oa_kernel* kernel, const oa_grid* grid, oa_error* error) {
    return guarded(error, [&] { static_cast<GridKernel&>(unwrap(kernel)).launch(*grid); });
  };
  table.release_kernel = [](oa_device*, oa_kernel* kernel) { delete &unwrap(kernel); };
}

void fill_event_slots(oa_plugin& table) {
  table.record_event = [](oa_device* device, oa_event** event, oa_error* error) {
    return guarded(error, [&] {
      *event = reinterpret_cast<oa_event*>(unwrap(device).record_event().release());
    });
  };
  table.elapsed = [](oa_device*, oa_event* start, oa_event* end, double* seconds, oa_error* error) {
    return guarded(error, [&] { *seconds = unwrap(end).seconds_since(unwrap(start)); });
  };
  table.query_event = [](oa_device*, oa_event* event, int* is_done, oa_error* error) {
    return guarded(error, [&] { *is_done = unwrap(event).is_done() ? 1 : 0; });
  };
  table.release_event = [](oa_device*, oa_event* event) { delete &unwrap(event); };
}

}  // namespace

const oa_plugin* plugin_table(const PluginOptions& options, std::unique_ptr<Backend> (*start)()) {
  static const oa_plugin table = [&] {
    start_backend = start;
    oa_plugin slots{};
    slots.abi_major = OA_ABI_MAJOR;
    slots.abi_minor = OA_ABI_MINOR;
    slots.struct_size = sizeof(oa_plugin);
    slots.name = options.name;
    slots.max_priority = options.max_priority;
    slots.may_be_default = options.may_be_default;
    fill_device_slots(slots);
    fill_memory_slots(slots);
    fill_kernel_slots(slots);
    if (options.has_events) fill_event_slots(slots);
    return slots;
  }();
  return &table;
}

std::string setting(const char* name) {
  std::string value;
  services->setting(name, abi::sink_into(value));
  return value;
}

std::string cached_build(const std::string& name, std::string_view key,
                         const std::function<std::string()>& build) {
  const auto* function = &build;
  const oa_builder builder{
      static_cast<void*>(&function), [](void* context, oa_sink output, oa_error* error) {
        return guarded(error, [&] {
          const std::string built = (**static_cast<decltype(function)*>(context))();
          output.write(output.context, built.data(), built.size());
        });
      }};
  std::string binary;
  oa_error error;
  check(services->cached_build(name.c_str(), key.data(), key.size(), builder,
                               abi::sink_into(binary), &error),
        error);
  return binary;
}

std::string find_compiler() {
  std::string path;
  oa_error error;
  check(services->find_compiler(abi::sink_into(path), &error), error);
  return path;
}

void* load_native(const std::string& name, const std::string& source,
                  std::vector<const char*> flags, const char* symbol) {
  flags.push_back(nullptr);
  void* address = nullptr;
  oa_error error;
  check(services->load_native(name.c_str(), source.c_str(), flags.data(), symbol, &address, &error),
        error);
  return address;
}

Scratch::Scratch(oa_pool* pool, std::uint64_t bytes) : handle_(nullptr, services->release_scratch) {
  if (pool == nullptr) {
    constexpr std::align_val_t alignment{64};
    buffer_ = static_cast<oa_buffer*>(operator new(bytes, alignment));
    handle_ = {reinterpret_cast<oa_scratch*>(buffer_),
               [](oa_scratch* memory) { operator delete(memory, alignment); }};
    return;
  }
  oa_scratch* handle = nullptr;
  oa_error error;
  check(services->acquire_scratch(pool, bytes, &handle, &buffer_, &error), error);
  handle_.reset(handle);
}

}  // namespace omniarray::sdk
