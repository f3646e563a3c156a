// What `x[array]` returns: a copy, through which the expression that made it can write to `x`.
#include <atomic>
#include <mutex>
#include <omniarray/elementwise.hpp>
#include <utility>

#include "ops/compaction.hpp"
#include "ops/scatter.hpp"
#include "ops/slicing.hpp"

namespace omniarray {

using namespace detail;

namespace {

using Update = void (*)(const Array& target, const Operand& operand);

/// Reads, updates and writes back.
void update_places(const Places& places, Update update, const Operand& operand) {
  confirm(places.steps);
  const Array values = gather(places);
  update(values, operand);
  scatter("assign", places, values);
}

/// Where a selection came from.
class Origin {
 public:
  Origin() = default;
  Origin(const Origin&) = delete;
  Origin& operator=(const Origin&) = delete;
  virtual ~Origin() = default;

  /// The copy, with the values that the array had when it was indexed.
  [[nodiscard]] virtual Array read() const = 0;
  // These give up the copy first, so that the write has no old values to keep.
  virtual void write(const Operand& source) = 0;
  virtual void modify(Update update, const Operand& operand) = 0;
};

/// A choice whose shape is known.
class Listed final : public Origin {
 public:
  explicit Listed(const Choice& choice)
      : places_(places_of("index", choice.base, choice.axis, choice.picks)),
        copy_(gather(places_)) {}

  [[nodiscard]] Array read() const override { return copy_; }

  void write(const Operand& source) override {
    copy_ = Array();
    scatter("assign", places_, source);
  }

  void modify(Update update, const Operand& operand) override {
    copy_ = Array();
    update_places(places_, update, operand);
  }

 private:
  Places places_;
  Array copy_;
};

/// A choice whose only array is a mask. How many elements it has is not known without a wait.
class Masked final : public Origin {
 public:
  explicit Masked(const Choice& choice)
      : base_(choice.base),
        contents_(snapshot(base_)),
        mask_(snapshot(choice.picks[0])),
        before_(choice.axis),
        after_(base_.ndim() - before_ - mask_.ndim()) {}

  [[nodiscard]] Array read() const override {
    return before_ + after_ == 0 ? compacted(contents_, mask_) : gather(places_in(contents_));
  }

  void write(const Operand& source) override {
    contents_ = Array();
    const Array values = values_for("assign", base_, source, before_ + 1 + after_);
    if (const std::optional<Array> spread = spread_over_mask(values)) return blend(*spread);
    scatter("assign", places_in(base_), values);
  }

  void modify(Update update, const Operand& operand) override {
    contents_ = Array();
    const Array* array = operand.array();
    const std::optional<Array> spread = array != nullptr ? spread_over_mask(*array) : std::nullopt;
    if (array != nullptr && !spread) return update_places(places_in(base_), update, operand);
    const Array updated = base_.copy();
    update(updated, spread ? Operand(*spread) : operand);
    blend(updated);
  }

 private:
  [[nodiscard]] Places places_in(const Array& contents) const {
    return places_of("index", contents, before_, {&mask_, 1});
  }

  /// If the values are the same for every chosen element: those, with the axes of the base.
  [[nodiscard]] std::optional<Array> spread_over_mask(const Array& values) const {
    Layout layout = values.view().layout;
    const int axis = layout.rank() - after_ - 1;
    if (axis >= 0 && layout.shape[axis] != 1) return std::nullopt;
    for (int n = 1; axis >= 0 && n < mask_.ndim(); ++n) layout.insert_axis(axis);
    check_broadcast("assign", layout.shape, base_.view().layout.shape);
    return make_view(values.view(), std::move(layout));
  }

  void blend(const Array& values) const {
    base_.assign(where(padded(mask_, 0, after_), values, base_));
  }

  Array base_;
  Array contents_;
  Array mask_;
  int before_;
  int after_;
};

std::unique_ptr<Origin> origin_of(const Choice& choice) {
  if (choice.picks.size() == 1 && choice.picks[0].dtype() == bool_)
    return std::make_unique<Masked>(choice);
  return std::make_unique<Listed>(choice);
}

}  // namespace

/// It forgets its origin as soon as anything looks at it, as every use of a named array does.
class detail::Selection {
 public:
  explicit Selection(const Choice& choice) : origin_(origin_of(choice)) {}

  const View& look() {
    if (!was_seen_) {
      const std::scoped_lock lock(mutex_);
      if (origin_) copy_ = origin_->read();
      origin_.reset();
      was_seen_ = true;
    }
    return copy_.view();
  }

  /// If `target` is a selection that nothing else has or has seen, empties it and gives its origin.
  static std::unique_ptr<Origin> take_origin(Array& target, const Operand& operand) {
    if (operand.array() != nullptr) (void)operand.array()->view();  // it may be `target` itself
    const std::shared_ptr<const View>& view = target.view_;
    if (view.use_count() != 1 || !view->selection || view->selection->was_seen_) return nullptr;
    return std::move(std::exchange(target.view_, nullptr)->selection->origin_);
  }

 private:
  std::mutex mutex_;
  std::atomic<bool> was_seen_ = false;
  std::unique_ptr<Origin> origin_;
  Array copy_;
};

const View& detail::look_at(Selection& selection) { return selection.look(); }

Array Array::at(std::span<const Index> indices) const {
  Choice choice = choose(*this, indices);
  if (choice.picks.empty()) return std::move(choice.base);
  return Array(
      std::make_shared<const View>(View{.device = view().device,
                                        .dtype = dtype(),
                                        .selection = std::make_shared<Selection>(choice)}));
}

void Array::assign(const Operand& source) && {
  const std::unique_ptr<Origin> origin = Selection::take_origin(*this, source);
  origin ? origin->write(source) : std::as_const(*this).assign(source);
}

namespace {

void update_origin(Array& target, Update update, const Operand& operand) {
  const std::unique_ptr<Origin> origin = Selection::take_origin(target, operand);
  origin ? origin->modify(update, operand) : update(target, operand);
}

}  // namespace

void operator+=(Array&& target, const Operand& b) { update_origin(target, operator+=, b); }
void operator-=(Array&& target, const Operand& b) { update_origin(target, operator-=, b); }
void operator*=(Array&& target, const Operand& b) { update_origin(target, operator*=, b); }
void operator/=(Array&& target, const Operand& b) { update_origin(target, operator/=, b); }
void operator%=(Array&& target, const Operand& b) { update_origin(target, operator%=, b); }
void operator&=(Array&& target, const Operand& b) { update_origin(target, operator&=, b); }
void operator|=(Array&& target, const Operand& b) { update_origin(target, operator|=, b); }
void operator^=(Array&& target, const Operand& b) { update_origin(target, operator^=, b); }
void operator<<=(Array&& target, const Operand& b) { update_origin(target, operator<<=, b); }
void operator>>=(Array&& target, const Operand& b) { update_origin(target, operator>>=, b); }

}  // namespace omniarray
