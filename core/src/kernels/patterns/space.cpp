#include "kernels/patterns/space.hpp"

#include "array/overlap.hpp"

namespace omniarray::detail {
namespace {

/// The shape in items of the parameter's type: a (5, 2) array holds five float2.
Dims shape_in(const DataType& type, const Region& region) {
  if (type.bytes == region.item_size || type.bytes == 0) return region.layout.shape;
  Dims shape = region.layout.shape;
  if (shape.size() < 2 || shape.back() * region.item_size != type.bytes) {
    return {static_cast<std::int64_t>(region.bytes() / type.bytes)};
  }
  shape.pop_back();
  return shape;
}

class Arrangement {
 public:
  Arrangement(const PatternInterface& pattern, Invocation& call)
      : usages_(pattern.usages), call_(call) {}

  Dims run() {
    shape_ = common_shape();
    check_shape(call_.signature->name, shape_);
    for (std::size_t number = 0; number < usages_.size(); ++number) {
      if (usages_[number].reach == Reach::unused) region(number).reset();
      if (region(number)) fit(number);
    }
    for (std::size_t written = 0; written < usages_.size(); ++written) {
      if (!region(written) || !region(written)->is_written) continue;
      for (std::size_t other = 0; other < usages_.size(); ++other) {
        if (other != written && region(other)) keep_apart(written, other);
      }
    }
    for (std::size_t number = 0; number < usages_.size(); ++number) {
      if (usages_[number].reach != Reach::element) continue;
      region(number)->layout = region(number)->layout.broadcast(shape_);
    }
    return shape_;
  }

 private:
  std::optional<Region>& region(std::size_t number) { return call_.arguments[number].region; }
  [[nodiscard]] const Parameter& parameter(std::size_t number) const {
    return call_.signature->parameters[number];
  }
  [[nodiscard]] bool is_per_element(std::size_t number) const {
    return usages_[number].reach == Reach::element || usages_[number].reach == Reach::row;
  }

  Dims shape_of(std::size_t number) {
    if (!region(number))
      call_.refuse<ValueError>(number, "has an element for each `i`, so it cannot be null");
    const DataType& type = parameter(number).type;
    if (usages_[number].reach == Reach::row && type.bytes != 0 &&
        region(number)->bytes() % type.bytes != 0) {
      call_.refuse<ShapeError>(number, "points to {}, of {} bytes, but its argument has {} bytes",
                               type.spelling, type.bytes, region(number)->bytes());
    }
    return shape_in(type, *region(number));
  }

  Dims common_shape() {
    std::optional<Dims> shape;
    for (std::size_t number = 0; number < usages_.size(); ++number) {
      if (!is_per_element(number)) continue;
      const Dims own = shape_of(number);
      const Dims others = shape.value_or(own);
      shape = broadcast_shapes(others, own);
      if (!shape) {
        call_.refuse<ShapeError>(number,
                                 "has shape {}, which does not match the {} of those before it",
                                 to_string(own), to_string(others));
      }
    }
    if (shape) return *shape;
    const auto indexed = std::ranges::find(usages_, true, &Usage::has_own_element);
    if (indexed != usages_.end()) return shape_of(indexed - usages_.begin());
    const std::vector<Parameter>& all = call_.signature->parameters;
    return shape_of(std::ranges::find(all, Parameter::Passing::pointer, &Parameter::passing) -
                    all.begin());
  }

  void fit(std::size_t number) {
    Region& memory = *region(number);
    const Usage& usage = usages_[number];
    const Dims own = shape_of(number);
    const std::int64_t count = product(shape_);
    const bool must_match =
        usage.reach == Reach::row || (usage.reach == Reach::element && memory.is_written);
    if ((must_match && product(own) != count) ||
        (usage.reach == Reach::table && usage.has_own_element && product(own) < count)) {
      call_.refuse<ShapeError>(number, "needs an element for each position in {}, but has shape {}",
                               to_string(shape_), to_string(own));
    }
    if (usage.reach == Reach::element) {
      // What the snippets may leave alone is stored back as it was.
      if (memory.is_written) memory.is_read = !usage.is_overwritten;
      return;
    }
    const bool is_aligned = memory.byte_offset() % parameter(number).type.alignment == 0;
    if (!memory.is_written && (!memory.layout.is_contiguous() || !is_aligned)) memory.detach();
    call_.require_contiguous(number);
  }

  void keep_apart(std::size_t written, std::size_t other) {
    const Region& target = *region(written);
    Region& source = *region(other);
    const bool is_shared =
        target.storage ? target.storage == source.storage : target.address == source.address;
    if (!is_shared || target.bytes() == 0 || source.bytes() == 0 ||
        !share_elements(target.layout, source.layout))
      return;
    if (source.is_written) {
      call_.refuse<ValueError>(written, "and '{}' are both written, and their arguments overlap",
                               parameter(other).name);
    }
    // Only an element is loaded before anything is stored.
    const bool is_in_step = is_per_element(written) && usages_[other].reach == Reach::element &&
                            source.layout == target.layout &&
                            parameter(written).type.bytes == parameter(other).type.bytes;
    if (!is_in_step) source.detach();
  }

  const std::vector<Usage>& usages_;
  Invocation& call_;
  Dims shape_;
};

}  // namespace

Dims arrange(const PatternInterface& pattern, Invocation& call) {
  return Arrangement(pattern, call).run();
}

}  // namespace omniarray::detail
