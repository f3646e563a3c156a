#include "kernels/native/watch.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <omniarray/errors.hpp>
#include <thread>

namespace omniarray::detail {
namespace {

/// Any 32-bit index of 16-byte elements stays within this.
constexpr std::size_t widest_margin = std::size_t{64} << 30;
constexpr std::size_t narrowest_margin = 1 << 20;
/// Each stray access may touch a new page, so this bounds the memory that they take.
constexpr std::uint64_t strays_per_clearing = 1 << 13;
/// A loop that only ends on some value may never end on the zeros of a margin.
constexpr std::uint64_t max_strays = 1 << 25;

const std::size_t page_size = sysconf(_SC_PAGESIZE);

std::uintptr_t number(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

void* reserve(void* where, std::size_t bytes) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (where ? MAP_FIXED : 0);
  void* start = mmap(where, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, bytes, MADV_NOHUGEPAGE);
  madvise(start, bytes, MADV_DONTDUMP);
  return start;
}

std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

bool is_descriptor(const Parameter& parameter) {
  return parameter.type.kind == DataType::Kind::descriptor;
}

}  // namespace

Watch::Region::Region(std::byte* low, std::size_t size)
    : original(low), bytes(size), margin(widest_margin) {
  // The copy is aligned as the original is.
  const std::size_t skew = number(low) % page_size;
  const std::size_t pages = (skew + bytes) / page_size + 1;
  while (true) {
    reserved = pages * page_size + 2 * margin;
    start = static_cast<std::byte*>(reserve(nullptr, reserved));
    if (start != nullptr) break;
    margin /= 16;
    if (margin < narrowest_margin) {
      throw MemoryError(fmt::format("there is no room for a checked copy of {} bytes", bytes));
    }
  }
  copy = start + margin + skew;
  std::copy_n(original, bytes, copy);
}

Watch::Region::~Region() { munmap(start, reserved); }

void Watch::Region::clear_margins() const {
  reserve(start, margin);
  reserve(start + reserved - margin, margin);
}

Watch::Watch(const Signature& signature, std::span<const NativeArgument> arguments)
    : signature_(signature), given_(arguments.begin(), arguments.end()), homes_(given_.size()) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < given_.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    NativeArgument& argument = given_[i];
    if (parameter.passing == Parameter::Passing::value || argument.address == nullptr) continue;
    if (argument.low == nullptr && parameter.passing == Parameter::Passing::reference) {
      argument.low = static_cast<std::byte*>(argument.address);
      argument.bytes = parameter.type.bytes;
    }
    if (argument.low != nullptr || is_descriptor(parameter)) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return number(given_[i].low); });

  for (auto first = order.begin(); first != order.end();) {
    std::byte* low = given_[*first].low;
    std::size_t bytes = given_[*first].bytes;
    auto last = first + 1;
    for (; last != order.end() && number(given_[*last].low) < number(low) + bytes; ++last) {
      bytes = std::max(bytes, number(given_[*last].low) + given_[*last].bytes - number(low));
    }
    const Region& region = regions_.emplace_back(low, bytes);
    for (; first != last; ++first) homes_[*first] = &region;
  }
  move_arguments();
}

void Watch::move_arguments() {
  moved_ = given_;
  for (std::size_t i = 0; i < moved_.size(); ++i) {
    const Region* home = homes_[i];
    if (home == nullptr) continue;
    NativeArgument& argument = moved_[i];
    argument.low = home->copy + (number(argument.low) - number(home->original));
    void** first = &argument.address;
    if (is_descriptor(signature_.parameters[i])) {
      auto& copy = descriptors_.emplace_back(*static_cast<oa_array_descriptor*>(argument.address));
      argument.address = &copy;
      first = &copy.address;
    }
    *first = argument.low + (argument.bytes == 0 ? 0 : number(*first) - number(given_[i].low));
  }
}

bool Watch::check(const void* address, std::size_t bytes) {
  if (is_abandoned_.load(std::memory_order_relaxed)) abandon();
  const std::uintptr_t at = number(address);
  for (const Region& region : regions_) {
    if (at - number(region.start) >= region.reserved) continue;
    const std::size_t offset = at - number(region.copy);
    if (offset < region.bytes && bytes <= region.bytes - offset) return true;
    record(offset < region.bytes ? number(region.copy) + region.bytes : at, &region);
    return false;
  }
  if (is_mapped(at)) return true;
  record(at, nullptr);
  abandon();
}

bool Watch::is_mapped(std::uintptr_t address) {
  const std::uintptr_t page = address & ~(page_size - 1);
  std::atomic<std::uintptr_t>& known = known_pages_[(address >> 12) % known_pages_.size()];
  if (page != 0 && known.load(std::memory_order_relaxed) == page) return true;
  const int saved_errno = errno;
  unsigned char is_resident = 0;
  const bool is_absent =
      mincore(reinterpret_cast<void*>(page), 1, &is_resident) != 0 && errno == ENOMEM;
  errno = saved_errno;
  if (!is_absent) known.store(page, std::memory_order_relaxed);
  return !is_absent;
}

void Watch::record(std::uintptr_t address, const Region* region) {
  const std::uint64_t earlier = strays_++;
  if (earlier == 0) {
    fault_ = address;
    fault_region_ = region;
    is_recorded_ = true;
  }
  if (earlier >= max_strays) abandon();
  if ((earlier + 1) % strays_per_clearing != 0) return;
  for (const Region& each : regions_) each.clear_margins();
}

void Watch::abandon() {
  // No thread can be made to leave an OpenMP region, so each stops where it is.
  if (!is_abandoned_.exchange(true)) ended_.release();
  while (true) pause();
}

bool Watch::wait_for_return() {
  ended_.acquire();
  if (!is_abandoned_) return true;
  while (!is_recorded_) std::this_thread::yield();
  for (const Region& region : regions_) reserve(region.start, region.reserved);
  return false;
}

std::string Watch::describe_fault() const {
  if (fault_region_ == nullptr) {
    return fmt::format("the address {:#x} is {}", fault_,
                       fault_ < narrowest_margin ? "in a null pointer or an empty array"
                                                 : "far outside every argument");
  }
  // Of arguments that overlap, it is the one that ends nearest to the address.
  const auto distance = [&](std::size_t i) -> std::uintptr_t {
    if (homes_[i] != fault_region_) return UINTPTR_MAX;
    const std::uintptr_t low = number(moved_[i].low);
    return fault_ < low ? low - fault_ : fault_ - (low + moved_[i].bytes);
  };
  std::vector<std::size_t> all(moved_.size());
  std::iota(all.begin(), all.end(), 0);
  const std::size_t nearest = std::ranges::min(all, {}, distance);
  const Parameter& parameter = signature_.parameters[nearest];
  const NativeArgument& argument = moved_[nearest];

  std::int64_t item = std::max<std::size_t>(parameter.type.bytes, 1);
  std::int64_t count = argument.bytes / item;
  const void* first = argument.address;
  if (is_descriptor(parameter)) {
    const auto& descriptor = *static_cast<const oa_array_descriptor*>(argument.address);
    item = descriptor.item_size;
    count = descriptor.size;
    first = descriptor.address;
    if (descriptor.contiguity == 0) {
      const auto low = static_cast<std::int64_t>(number(argument.low) - number(first));
      return fmt::format("byte offset {} is out of range for '{}', whose bytes are at {} to {}",
                         static_cast<std::int64_t>(fault_ - number(first)), parameter.name, low,
                         low + static_cast<std::int64_t>(argument.bytes) - 1);
    }
  }
  return fmt::format(
      "index {} is out of range for '{}', which has {} {}{}",
      floor_divide(static_cast<std::int64_t>(fault_ - number(first)), item), parameter.name, count,
      parameter.type.kind == DataType::Kind::nothing ? "byte" : "element", count == 1 ? "" : "s");
}

void Watch::finish() const {
  if (is_recorded_) throw IndexError(fmt::format("{}: {}", signature_.name, describe_fault()));
  for (std::size_t i = 0; i < given_.size(); ++i) {
    if (homes_[i] != nullptr && given_[i].is_written) {
      std::copy_n(moved_[i].low, given_[i].bytes, given_[i].low);
    }
  }
}

}  // namespace omniarray::detail
