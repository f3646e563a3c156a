#include "conformance/programs/choices.hpp"

#include <algorithm>
#include <utility>

namespace omniarray::test {
namespace {

bool is_plain(const Choices& node) {
  return std::ranges::count(node.numbers, 0) == std::ssize(node.numbers) &&
         std::ranges::all_of(node.parts, is_plain);
}

/// Each change removes a node or lowers a number, so the search ends.
class Shrinker {
 public:
  explicit Shrinker(std::function<bool()> still_fails) : still_fails_(std::move(still_fails)) {}

  /// Whether anything changed.
  bool pass(Choices& root) {
    has_changed_ = false;
    simplify(root);
    return has_changed_;
  }

 private:
  template <class T>
  bool attempt(T& place, T simpler) {
    std::swap(place, simpler);
    if (still_fails_()) return has_changed_ = true;
    std::swap(place, simpler);
    return false;
  }

  void simplify(Choices& node) {
    clear(node.parts, 0, node.parts.size());
    for (std::int64_t& number : node.numbers) lower(number);
    for (Choices& part : node.parts) {
      // An operation gives way to one of its operands.
      for (std::size_t n = 0; n < part.parts.size(); ++n) {
        if (!is_plain(part.parts[n]) && attempt(part, part.parts[n])) break;
      }
      simplify(part);
    }
  }

  /// Tries a whole run of parts, and then each half of it. Later parts go first, since they need
  /// the earlier ones.
  void clear(std::vector<Choices>& parts, std::size_t first, std::size_t end) {
    if (std::all_of(parts.begin() + first, parts.begin() + end, is_plain)) return;
    std::vector<Choices> fewer = parts;
    std::fill(fewer.begin() + first, fewer.begin() + end, Choices());
    if (attempt(parts, std::move(fewer)) || end - first == 1) return;
    clear(parts, (first + end) / 2, end);
    clear(parts, first, (first + end) / 2);
  }

  void lower(std::int64_t& number) {
    // Small numbers choose among kinds, of which any may do. Large ones are sizes.
    constexpr std::int64_t most_kinds = 16;
    for (std::int64_t kind = 0; kind < std::min(number, most_kinds); ++kind) attempt(number, kind);
    for (std::int64_t step = number / 2; step > 0; step /= 2) {
      if (step <= number) attempt(number, number - step);
    }
  }

  std::function<bool()> still_fails_;
  bool has_changed_ = false;
};

}  // namespace

std::int64_t Chooser::next(std::int64_t drawn) {
  Place& place = path_.back();
  std::vector<std::int64_t>& numbers = place.node->numbers;
  if (place.numbers_used == numbers.size()) numbers.push_back(random_ ? drawn : 0);
  return numbers[place.numbers_used++];
}

int Chooser::below(std::int64_t count) { return std::min(next(draw(count)), count - 1); }

int Chooser::fixed(std::int64_t number) { return next(number); }

int Chooser::among(const std::vector<int>& labels) {
  const std::int64_t label = next(labels[draw(std::ssize(labels))]);
  return std::find(labels.begin(), labels.end() - 1, label) - labels.begin();
}

Chooser::Part::Part(Chooser& chooser) : chooser_(chooser) {
  Place& place = chooser.path_.back();
  std::vector<Choices>& parts = place.node->parts;
  if (place.parts_used == parts.size()) parts.emplace_back();
  Choices* part = &parts[place.parts_used++];
  chooser.path_.push_back({part});
}

Choices shrink(Choices failing, const std::function<bool(const Choices&)>& fails) {
  Shrinker shrinker([&] { return fails(failing); });
  while (shrinker.pass(failing)) {
  }
  return failing;
}

}  // namespace omniarray::test
