#include "kernels/blocks.hpp"

#include <cstring>
#include <new>
#include <utility>

#include "fusion/loan.hpp"

namespace omniarray::detail {
namespace {

/// No instruction needs more, and every device's buffers have it.
constexpr std::size_t max_alignment = 64;

struct FreeAligned {
  void operator()(std::byte* bytes) const {
    operator delete(bytes, std::align_val_t{max_alignment});
  }
};
using HostBytes = std::unique_ptr<std::byte, FreeAligned>;

HostBytes host_bytes(std::size_t count) {
  void* bytes = operator new(count, std::align_val_t{max_alignment}, std::nothrow);
  if (bytes == nullptr) throw MemoryError(fmt::format("the host has no room for {} bytes", count));
  return HostBytes(static_cast<std::byte*>(bytes));
}

oa_buffer* as_buffer(std::byte* address) { return reinterpret_cast<oa_buffer*>(address); }

/// The regions that share a block.
struct Group {
  void add(Region& region, std::size_t its_alignment) {
    regions.push_back(&region);
    is_read = is_read || region.is_read;
    is_written = is_written || region.is_written;
    alignment = std::max(alignment, std::min(its_alignment, max_alignment));
  }
  [[nodiscard]] const Region& first() const { return *regions.front(); }

  boost::container::small_vector<Region*, 2> regions;
  bool is_read = false;
  bool is_written = false;
  std::size_t alignment = 1;
};

bool is_same_memory(const Region& a, const Region& b) {
  if (a.storage || b.storage) return a.storage == b.storage;
  return a.address == b.address && a.bytes() == b.bytes() && !a.is_detached && !b.is_detached;
}

bool host_memory_overlaps(const Region& a, const Region& b) {
  return !a.storage && !b.storage && !a.is_detached && !b.is_detached &&
         a.address < b.address + b.bytes() && b.address < a.address + a.bytes();
}

}  // namespace

class Block {
 public:
  Block(DeviceState& owner, Group members) : device(owner), group(std::move(members)) {}
  virtual ~Block() = default;
  virtual oa_buffer* open() = 0;
  virtual void close() = 0;
  virtual void fail(const std::exception_ptr& /*error*/) {}

  DeviceState& device;
  Group group;
};

namespace {

/// An array, for a kernel on its own device.
class ArrayBlock : public Block {
 public:
  ArrayBlock(DeviceState& owner, Group members, bool is_deferred)
      : Block(owner, std::move(members)),
        use_(use()),
        loan_(group.first().storage, use_, is_deferred) {
    // The loan has what it needs. A storage's holder may use it meanwhile, on another thread.
    for (Region* region : group.regions) region->storage.reset();
  }

  oa_buffer* open() override { return loan_.open(); }
  void close() override { loan_.close(); }
  void fail(const std::exception_ptr& error) override { loan_.fail(error); }

 protected:
  [[nodiscard]] bool has_contents() const { return use_ != Loan::Use::overwrite; }

 private:
  [[nodiscard]] Loan::Use use() const {
    if (!group.is_written) return Loan::Use::read;
    const bool is_all = std::ranges::any_of(group.regions, [](const Region* region) {
      return region->layout.size() == region->storage->value()->size;
    });
    return is_all && !group.is_read ? Loan::Use::overwrite : Loan::Use::update;
  }

  Loan::Use use_;
  Loan loan_;
};

/// An array on a device, for code on the host. Only the span of its views is moved.
class StagedArrayBlock final : public ArrayBlock {
 public:
  using ArrayBlock::ArrayBlock;

  oa_buffer* open() override {
    buffer_ = ArrayBlock::open();
    const std::size_t item = group.first().item_size;
    std::size_t end = 0;
    for (const Region* region : group.regions) {
      const auto [low, high] = region->layout.bounds();
      begin_ = std::min(begin_, low * item / max_alignment * max_alignment);
      end = std::max(end, (high + 1) * item);
    }
    size_ = end - begin_;
    copy_ = host_bytes(size_);
    if (has_contents()) device.download(copy_.get(), buffer_, begin_, size_);
    for (Region* region : group.regions)
      region->layout.offset -= static_cast<std::int64_t>(begin_ / item);
    return as_buffer(copy_.get());
  }

  void close() override {
    if (group.is_written) device.upload(buffer_, begin_, copy_.get(), size_);
    ArrayBlock::close();
  }

 private:
  oa_buffer* buffer_ = nullptr;
  std::size_t begin_ = SIZE_MAX;
  std::size_t size_ = 0;
  HostBytes copy_;
};

/// Host memory, which is used in place if it can be.
class HostBlock : public Block {
 public:
  using Block::Block;

 protected:
  [[nodiscard]] std::byte* address() const { return group.first().address; }
  [[nodiscard]] std::size_t size() const { return group.first().bytes(); }
  [[nodiscard]] bool may_stay() const {
    return !group.first().is_detached &&
           reinterpret_cast<std::uintptr_t>(address()) % group.alignment == 0;
  }
};

/// For a kernel on a device.
class DeviceHostBlock final : public HostBlock {
 public:
  using HostBlock::HostBlock;

  ~DeviceHostBlock() override {
    try {
      if (wrapped_ != nullptr) device.unwrap(wrapped_);
    } catch (const Error&) {
      return;  // the launch has failed already, and has its own error
    }
  }

  oa_buffer* open() override {
    if (may_stay()) wrapped_ = device.wrap(address(), size());
    if (wrapped_ != nullptr) return wrapped_;
    copy_ = device.pool().acquire(size());
    if (group.is_read) device.upload(copy_.get(), 0, address(), size());
    return copy_.get();
  }

  void close() override {
    if (wrapped_ != nullptr) return device.unwrap(std::exchange(wrapped_, nullptr));
    if (group.is_written) device.download(address(), copy_.get(), 0, size());
  }

 private:
  oa_buffer* wrapped_ = nullptr;
  Buffer copy_;
};

/// For a native function.
class NativeHostBlock final : public HostBlock {
 public:
  using HostBlock::HostBlock;

  oa_buffer* open() override {
    if (may_stay()) return as_buffer(address());
    copy_ = host_bytes(size());
    std::memcpy(copy_.get(), address(), size());
    return as_buffer(copy_.get());
  }

  void close() override {
    if (copy_ && group.is_written) std::memcpy(address(), copy_.get(), size());
  }

 private:
  HostBytes copy_;
};

/// A device gets its own copy of each range, so partial overlaps must not show on the host either.
void separate_host_memory(Invocation& call) {
  for (std::size_t written = 0; written < call.arguments.size(); ++written) {
    const std::optional<Region>& target = call.arguments[written].region;
    if (!target || !target->is_written) continue;
    for (std::size_t other = 0; other < call.arguments.size(); ++other) {
      std::optional<Region>& region = call.arguments[other].region;
      if (!region || !host_memory_overlaps(*target, *region) || is_same_memory(*target, *region))
        continue;
      if (region->is_written) {
        call.refuse<ValueError>(written,
                                "and '{}' are both written, and their host memory overlaps",
                                call.signature->parameters[other].name);
      }
      region->detach();
    }
  }
}

}  // namespace

Blocks::Blocks(Invocation& call, bool is_deferred) {
  separate_host_memory(call);
  boost::container::small_vector<Group, 8> groups;
  for (std::size_t number = 0; number < call.arguments.size(); ++number) {
    std::optional<Region>& region = call.arguments[number].region;
    if (!region) continue;
    if (region->bytes() == 0) {
      region->storage.reset();
      continue;
    }
    auto group = std::ranges::find_if(
        groups, [&](const Group& known) { return is_same_memory(known.first(), *region); });
    if (group == groups.end()) group = groups.emplace(groups.end());
    group->add(*region, call.signature->parameters[number].type.alignment);
  }
  DeviceState& device = call.device;
  for (const bool is_written : {false, true}) {
    for (Group& group : groups) {
      if (group.is_written != is_written) continue;
      if (!group.first().storage && call.is_native) {
        blocks_.push_back(std::make_unique<NativeHostBlock>(device, group));
      } else if (!group.first().storage) {
        blocks_.push_back(std::make_unique<DeviceHostBlock>(device, group));
      } else if (call.is_native && !device.is_host()) {
        blocks_.push_back(std::make_unique<StagedArrayBlock>(device, group, is_deferred));
      } else {
        blocks_.push_back(std::make_unique<ArrayBlock>(device, group, is_deferred));
      }
    }
  }
}

Blocks::~Blocks() = default;

void Blocks::open() {
  for (const auto& block : blocks_) {
    oa_buffer* buffer = block->open();
    for (Region* region : block->group.regions) region->buffer = buffer;
  }
}

void Blocks::close() {
  for (const auto& block : blocks_) block->close();
}

void Blocks::fail(const std::exception_ptr& error) {
  for (const auto& block : blocks_) block->fail(error);
}

}  // namespace omniarray::detail
