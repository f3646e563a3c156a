#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <omniarray/sdk/host/backend.hpp>
#include <omniarray/sdk/host/grid/kernel.hpp>
#include <omniarray/sdk/host/isa.hpp>
#include <omniarray/sdk/host/kernel.hpp>
#include <omniarray/sdk/host/matmul.hpp>
#include <omniarray/sdk/host/sort.hpp>

namespace omniarray::sdk::host {
namespace {

constexpr std::uint64_t huge_page = 2 << 20;
constexpr std::int64_t copy_piece = 1 << 20;

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name"))
      return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return "CPU";
}

std::string compiler_note() {
  try {
    return "compiles with " + find_compiler();
  } catch (const Failure& failure) {
    return "interpreter only, since " + std::string(failure.what()) + ". To fix: " + failure.cure();
  }
}

std::uint64_t whole_pages(std::uint64_t bytes) {
  static const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return (bytes + page - 1) / page * page;
}

/// Maps memory that starts on a huge page, by trimming a larger mapping. Null on failure.
void* map_huge(std::uint64_t bytes) {
  void* mapping =
      mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const std::uint64_t head = -reinterpret_cast<std::uintptr_t>(mapping) % huge_page;
  char* start = static_cast<char*>(mapping) + head;
  if (head != 0) munmap(mapping, head);
  munmap(start + bytes, huge_page - head);
  madvise(start, bytes, MADV_HUGEPAGE);
  return start;
}

class HostDevice final : public Device {
 public:
  HostDevice(bool may_compile, const Workers& workers, oa_pool* pool)
      : may_compile_(may_compile), workers_(workers), pool_(pool) {}

  oa_buffer* allocate(std::uint64_t bytes) override {
    void* memory = bytes < huge_page ? std::aligned_alloc(64, bytes) : map_huge(whole_pages(bytes));
    if (memory == nullptr) throw std::bad_alloc();
    return static_cast<oa_buffer*>(memory);
  }

  void deallocate(oa_buffer* buffer, std::uint64_t bytes) noexcept override {
    if (bytes < huge_page) return std::free(buffer);
    munmap(buffer, whole_pages(bytes));
  }

  void upload(oa_buffer* target, std::uint64_t offset, const void* source,
              std::uint64_t bytes) override {
    copy(reinterpret_cast<char*>(target) + offset, static_cast<const char*>(source), bytes);
  }

  void download(void* target, oa_buffer* source, std::uint64_t offset,
                std::uint64_t bytes) override {
    copy(static_cast<char*>(target), reinterpret_cast<const char*>(source) + offset, bytes);
  }

  std::unique_ptr<Kernel> compile(Program program) override {
    return make_kernel(std::move(program), may_compile_, workers_, pool_);
  }

  std::unique_ptr<GridKernel> compile_source(const oa_source& source) override {
    return make_grid_kernel(source, workers_);
  }

  void synchronize() override {}

  const void* extension(std::string_view name) override {
    if (name == OA_MATMUL_EXTENSION) return multiplier_.table();
    if (name == OA_SORT_EXTENSION && Sorter::is_available()) return sorter_.table();
    return nullptr;
  }

 private:
  void copy(char* target, const char* source, std::uint64_t bytes) const {
    const auto size = static_cast<std::int64_t>(bytes);
    workers_.run((size - 1) / copy_piece + 1, [&](std::int64_t begin, std::int64_t end) {
      const std::int64_t first = begin * copy_piece;
      std::memcpy(target + first, source + first, std::min(end * copy_piece, size) - first);
    });
  }

  bool may_compile_;
  const Workers& workers_;
  oa_pool* pool_;
  HostMultiplier multiplier_{workers_};
  Sorter sorter_{workers_};
};

}  // namespace

HostBackend::HostBackend(Options options)
    : priority_(options.priority),
      may_compile_(options.may_compile),
      workers_(std::move(options.threads)) {}

void HostBackend::describe(int /*index*/, oa_device_info& info) const {
  info.kind = OA_DEVICE_CPU;
  info.flags = OA_DEVICE_HOST | OA_DEVICE_EXACT_FLOAT32 | OA_DEVICE_NEEDS_COMPILER;
  info.dialects = 1U << OA_DIALECT_CPP;
  info.priority = priority_;
  info.compute_units = workers_.count();
  info.memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  info.dtypes = (1U << OA_DTYPE_COUNT) - 1;
  info.max_loop_depth = OA_MAX_AXES;
  info.max_argument_bytes = 8192;
  abi::copy_text(info.name, processor_name());
  abi::copy_text(info.details, std::string(current_isa().name) + "; " +
                                   (may_compile_ ? compiler_note() : "interpreter"));
}

std::unique_ptr<Device> HostBackend::open(int /*index*/, oa_pool* pool) {
  return std::make_unique<HostDevice>(may_compile_, workers_, pool);
}

}  // namespace omniarray::sdk::host
