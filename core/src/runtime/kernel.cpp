#include "runtime/kernel.hpp"

#include <algorithm>
#include <type_traits>

#include "runtime/device_state.hpp"
#include "runtime/lifetime.hpp"
#include "runtime/lru_cache.hpp"
#include "runtime/mutex.hpp"
#include "runtime/profiler.hpp"

namespace omniarray::detail {
namespace {

template <class T>
void append(std::string& key, const std::vector<T>& table) {
  static_assert(std::has_unique_object_representations_v<T>);
  const std::size_t count = table.size();
  key.append(reinterpret_cast<const char*>(&count), sizeof count);
  key.append(reinterpret_cast<const char*>(table.data()), count * sizeof(T));
}

std::string key_of(const DeviceState& device, const Program& program) {
  std::string key;
  append(key, std::vector<std::intptr_t>{reinterpret_cast<std::intptr_t>(&device), program.kind,
                                         program.main_loop});
  append(key, program.instructions);
  append(key, program.loops);
  append(key, program.slots);
  append(key, program.access_slots);
  append(key, program.extents);
  append(key, program.strides);
  for (const UserCode::Call& call : program.user.calls) {
    append(key, call.values);
    append(key, call.pointers);
    (key += call.function) += '\0';
  }
  if (!program.user.calls.empty()) ((key += program.name) += '\0') += program.user.text;
  return key;
}

template <class T>
std::uint32_t count(const std::vector<T>& table) {
  return static_cast<std::uint32_t>(table.size());
}

oa_kernel* compile(DeviceState& device, const Program& program) {
  const UserCode& code = program.user;
  std::vector<oa_user_type> types;
  types.reserve(code.types.size());
  for (const UserCode::Type& type : code.types) types.push_back({type.name.c_str(), type.bytes});
  std::vector<oa_call> calls;
  calls.reserve(code.calls.size());
  for (const UserCode::Call& call : code.calls) {
    calls.push_back({call.function.c_str(), count(call.values), count(call.pointers),
                     call.values.data(), call.pointers.data()});
  }
  const bool combines = !code.combine.empty();
  const oa_user_code user{.type_count = count(types),
                          .call_count = count(calls),
                          .text = code.text.c_str(),
                          .types = types.data(),
                          .calls = calls.data(),
                          .neutral = combines ? code.neutral.c_str() : nullptr,
                          .combine = combines ? code.combine.c_str() : nullptr};
  const oa_program view{.struct_size = sizeof(oa_program),
                        .kind = program.kind,
                        .main_loop = program.main_loop,
                        .instruction_count = count(program.instructions),
                        .loop_count = count(program.loops),
                        .axis_count = count(program.extents),
                        .access_count = count(program.access_slots),
                        .slot_count = count(program.slots),
                        .scalar_count = program.scalar_count,
                        .name = program.name.c_str(),
                        .instructions = program.instructions.data(),
                        .loops = program.loops.data(),
                        .slots = program.slots.data(),
                        .access_slots = program.access_slots.data(),
                        .extents = program.extents.data(),
                        .strides = program.strides.data(),
                        .user = calls.empty() ? nullptr : &user};
  return device.compile({OA_UNIT_PROGRAM, &view});
}

}  // namespace

bool Program::fits(const DeviceState& device) const {
  const std::size_t arguments = slots.size() + extents.size() + access_slots.size() + scalar_count +
                                std::ranges::count(strides, OA_DYNAMIC);
  return 8 * arguments <= device.declared().max_argument_bytes;
}

std::shared_ptr<Kernel> Kernel::get(DeviceState& device, Program program) {
  const std::string key = key_of(device, program);
  const std::scoped_lock lock(mutex(Lock::kernels));
  auto& cache = immortal<LruCache<Kernel, 4096>>();
  std::shared_ptr<Kernel> kernel = cache.find(key);
  if (!kernel) {
    kernel = std::make_shared<Kernel>(device, std::move(program));
    cache.insert(key, kernel);
  }
  return kernel;
}

Kernel::Kernel(DeviceState& device, Program program)
    : device_(device), program_(std::move(program)), number_(profiler::next_kernel_number()) {}

Kernel::~Kernel() {
  if (handle_ != nullptr) device_.release(handle_);
}

oa_kernel* Kernel::compiled() {
  oa_kernel* known = handle_;
  if (known != nullptr) return known;
  // Threads that race here each compile, and one wins, so that none waits behind a lock.
  oa_kernel* fresh = compile(device_, program_);
  if (handle_.compare_exchange_strong(known, fresh)) return fresh;
  device_.release(fresh);
  return known;
}

void Kernel::launch(const oa_launch& launch, std::uint64_t output_bytes) {
  oa_kernel* kernel = compiled();
  profiler::Span span(device_);
  device_.launch(kernel, launch);
  span.finish_kernel(program_.name, number_, device_, output_bytes);
}

}  // namespace omniarray::detail
