#include "runtime/services.hpp"

#include <omniarray/abi/text.hpp>

#include "runtime/disk_cache.hpp"
#include "runtime/memory_pool.hpp"
#include "runtime/native_compiler.hpp"
#include "runtime/settings.hpp"
#include "runtime/status.hpp"

namespace omniarray::detail {
namespace {

template <class Body>
oa_status serve(oa_error* error, Body&& body) noexcept {
  try {
    std::forward<Body>(body)();
    return OA_OK;
  } catch (const StatusError& failure) {
    return abi::fail(error, failure.status, failure.cause, failure.cure);
  } catch (const MemoryError& failure) {
    return abi::fail(error, OA_OUT_OF_MEMORY, failure.what());
  } catch (const std::exception& failure) {
    return abi::fail(error, OA_FAILED, failure.what());
  }
}

void write(oa_sink output, std::string_view bytes) {
  output.write(output.context, bytes.data(), bytes.size());
}

}  // namespace

constinit const oa_services services{
    .struct_size = sizeof(oa_services),
    .setting = [](const char* name, oa_sink output) { write(output, setting(name)); },
    .cached_build =
        [](const char* name, const void* key, size_t key_size, oa_builder builder, oa_sink output,
           oa_error* error) {
          return serve(error, [&] {
            write(output, cached_build(name, {static_cast<const char*>(key), key_size}, [&] {
                    std::string binary;
                    call_slot({}, builder.build, builder.context, abi::sink_into(binary));
                    return binary;
                  }));
          });
        },
    .find_compiler =
        [](oa_sink output, oa_error* error) {
          return serve(error, [&] { write(output, find_compiler().string()); });
        },
    .load_native =
        [](const char* name, const char* source, const char* const* flags, const char* symbol,
           void** address, oa_error* error) {
          return serve(error, [&] {
            std::vector<std::string> words;
            for (; *flags != nullptr; ++flags) words.emplace_back(*flags);
            *address = load_native(name, source, words, symbol);
          });
        },
    .acquire_scratch =
        [](oa_pool* pool, uint64_t bytes, oa_scratch** scratch, oa_buffer** buffer,
           oa_error* error) {
          return serve(error, [&] {
            auto block =
                std::make_unique<Buffer>(reinterpret_cast<MemoryPool*>(pool)->acquire(bytes));
            *buffer = block->get();
            *scratch = reinterpret_cast<oa_scratch*>(block.release());
          });
        },
    .release_scratch = [](oa_scratch* scratch) { delete reinterpret_cast<Buffer*>(scratch); },
};

}  // namespace omniarray::detail
