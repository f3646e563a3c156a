// The decisions behind a random program, and the search for fewer that still make it fail.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <vector>

namespace omniarray::test {

/// A tree with a part for each statement and each operand, so that a change to one leaves the
/// others as they were. Every tree gives a valid program. A number that is absent counts as 0, and
/// 0 always stands for the simplest choice.
struct Choices {
  std::vector<std::int64_t> numbers;
  std::vector<Choices> parts;
};

/// Makes decisions at random and records them, or else repeats those that it is given.
class Chooser {
 public:
  explicit Chooser(std::uint64_t seed) : random_(seed) {}
  explicit Chooser(Choices given) : root_(std::move(given)) {}
  Chooser(const Chooser&) = delete;
  Chooser& operator=(const Chooser&) = delete;

  /// From 0 to `count` - 1.
  int below(std::int64_t count);
  bool one_in(int count) { return below(count) == count - 1; }
  template <class T>
  T pick(const std::vector<T>& options) {
    return options[below(std::ssize(options))];
  }
  /// `number` in a new program. Shrinking may change it, so any other must do as well.
  int fixed(std::int64_t number);
  /// One of the options, without a record of it: for `fixed`.
  template <class T>
  T peek(const std::vector<T>& options) {
    return options[draw(std::ssize(options))];
  }
  /// A position in a list of positive labels. It follows its label while others come and go, and
  /// is the last if that has gone.
  int among(const std::vector<int>& labels);

  /// While it lives, decisions go to the next part of the current node.
  class Part {
   public:
    explicit Part(Chooser& chooser);
    ~Part() { chooser_.path_.pop_back(); }
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;

   private:
    Chooser& chooser_;
  };

  [[nodiscard]] const Choices& choices() const { return root_; }

 private:
  struct Place {
    Choices* node;
    std::size_t numbers_used = 0;
    std::size_t parts_used = 0;
  };

  /// Not a standard distribution, whose stream differs between libraries.
  std::int64_t draw(std::int64_t count) { return random_ ? (*random_)() % count : 0; }
  std::int64_t next(std::int64_t drawn);

  std::optional<std::mt19937_64> random_;
  Choices root_;
  std::vector<Place> path_ = {{&root_}};
};

/// Simplifies `failing` for as long as some one change leaves `fails` true.
Choices shrink(Choices failing, const std::function<bool(const Choices&)>& fails);

}  // namespace omniarray::test
