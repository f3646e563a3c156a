// One number per axis.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace omniarray::detail {

/// The part of std::vector that shapes need. Recording an operation copies a dozen, and with up to
/// four axes each copy is a few moves of fixed size, where a general small vector calls memmove.
class Dims {
 public:
  using value_type = std::int64_t;
  using iterator = std::int64_t*;
  using const_iterator = const std::int64_t*;

  Dims() = default;
  explicit Dims(std::size_t count, std::int64_t value = 0) { resize(count, value); }
  template <std::forward_iterator Iterator>
  Dims(Iterator first, Iterator last) {
    reserve(std::distance(first, last));
    size_ = std::copy(first, last, data()) - data();
  }
  Dims(std::initializer_list<std::int64_t> values) : Dims(values.begin(), values.end()) {}
  Dims(const Dims& other) : local_(other.local_), size_(other.size_) {
    if (other.heap_ != nullptr) [[unlikely]]
      move_to_heap(other.heap_, other.capacity_);
  }
  Dims(Dims&& other) noexcept
      : local_(other.local_),
        heap_(std::exchange(other.heap_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        capacity_(std::exchange(other.capacity_, local_capacity)) {}
  Dims& operator=(Dims other) noexcept {
    local_ = other.local_;
    size_ = other.size_;
    std::swap(heap_, other.heap_);
    capacity_ = other.capacity_;
    return *this;
  }
  ~Dims() { delete[] heap_; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] iterator data() { return heap_ != nullptr ? heap_ : local_.data(); }
  [[nodiscard]] const_iterator data() const { return heap_ != nullptr ? heap_ : local_.data(); }
  [[nodiscard]] iterator begin() { return data(); }
  [[nodiscard]] const_iterator begin() const { return data(); }
  [[nodiscard]] iterator end() { return data() + size_; }
  [[nodiscard]] const_iterator end() const { return data() + size_; }
  [[nodiscard]] auto rbegin() const { return std::reverse_iterator(end()); }
  [[nodiscard]] auto rend() const { return std::reverse_iterator(begin()); }
  std::int64_t& operator[](std::size_t axis) { return data()[axis]; }
  const std::int64_t& operator[](std::size_t axis) const { return data()[axis]; }
  [[nodiscard]] std::int64_t& front() { return *data(); }
  [[nodiscard]] std::int64_t front() const { return *data(); }
  [[nodiscard]] std::int64_t& back() { return end()[-1]; }
  [[nodiscard]] std::int64_t back() const { return end()[-1]; }

  void resize(std::size_t count, std::int64_t value = 0) {
    reserve(count);
    while (size_ < count) data()[size_++] = value;
    size_ = count;
  }
  void push_back(std::int64_t value) { resize(size_ + 1, value); }
  void pop_back() { --size_; }
  void insert(const_iterator at, std::int64_t value) { insert(at, &value, &value + 1); }
  /// The range must lie outside this.
  template <std::forward_iterator Iterator>
  void insert(const_iterator at, Iterator first, Iterator last) {
    const std::size_t place = at - data();
    const std::size_t old_size = size_;
    for (; first != last; ++first) push_back(*first);
    std::rotate(data() + place, data() + old_size, end());
  }
  void erase(const_iterator at) { erase(at, at + 1); }
  void erase(const_iterator first, const_iterator last) {
    size_ = std::copy(last, std::as_const(*this).end(), data() + (first - data())) - data();
  }

  friend bool operator==(const Dims& a, const Dims& b) {
    return std::ranges::equal(a, b, std::equal_to{});
  }

 private:
  static constexpr std::uint32_t local_capacity = 4;

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]]
      move_to_heap(data(), 2 * count);
  }
  [[gnu::noinline]] void move_to_heap(const_iterator values, std::size_t capacity) {
    auto* fresh = new std::int64_t[capacity];
    std::copy_n(values, size_, fresh);
    delete[] std::exchange(heap_, fresh);
    capacity_ = capacity;
  }

  std::array<std::int64_t, local_capacity> local_{};
  std::int64_t* heap_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = local_capacity;
};

inline int rank_of(const Dims& dims) { return static_cast<int>(dims.size()); }

inline std::int64_t product(const Dims& shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  return count;
}

}  // namespace omniarray::detail
