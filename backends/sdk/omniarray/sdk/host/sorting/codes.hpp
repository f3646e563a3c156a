// A code turns elements into words, such that any sort of the words is a stable sort of the
// elements. The words are sorted in the job's target, and then turned into the result in place.
#pragma once

#include <limits>
#include <mutex>
#include <omniarray/abi/sort_keys.hpp>
#include <omniarray/sdk/host/workers.hpp>
#include <utility>

#include "words.hpp"

namespace omniarray::sdk::host::sorting {

/// Adjacent elements: whole rows, or a part of one.
struct Block {
  std::int64_t row;
  std::int64_t rows;
  std::int64_t column;
  std::int64_t columns;

  [[nodiscard]] std::int64_t size() const { return rows * columns; }
  [[nodiscard]] std::int64_t start(std::int64_t length) const { return row * length + column; }
};

/// For sorted elements: a word is a key. It forgets the sign of a zero and the bits of a NaN.
template <class Keys, class Integer = typename Keys::Bits>
class ElementCode {
 public:
  using Word = Integer;

  ElementCode(const oa_sort_job& job, const Keys& keys)
      : keys_(keys), source_(reinterpret_cast<const Word*>(job.source)), length_(job.length) {}

  /// Returns whether it forgot anything.
  bool encode(const Block& block, Word* words) const {
    return vectorised([=, keys = keys_, bits = source_ + block.start(length_)] {
      Word forgotten = 0;
      for (std::int64_t i = 0; i < block.size(); ++i) {
        const Word own = bits[i];
        words[i] = keys.key(own);
        forgotten |= Keys::has_twins(own) & (own != 0) & (own != Keys::nan);
      }
      return forgotten != 0;
    });
  }

  /// The nearest word at which a row may be cut into parts that are decoded apart.
  [[nodiscard]] Word boundary(Word word) const { return word; }

  void decode(const hwy::Sorter& /*highway*/, const Block& block, Word* words) const {
    if (!Keys::is_real && keys_.flip == 0) return;
    vectorised([=, keys = keys_] {
      for (std::int64_t i = 0; i < block.size(); ++i) words[i] = keys.element(words[i]);
    });
  }

  /// Puts what was forgotten back into a decoded row.
  void restore(std::int64_t row, Word* sorted) const {
    const auto first_like = [&](Word bits) {
      return std::partition_point(sorted, sorted + length_,
                                  [&](Word other) { return keys_.key(other) < keys_.key(bits); });
    };
    Word* zero = first_like(0);
    Word* nan = first_like(Keys::nan);
    for (const Word bits : std::span(source_ + row * length_, length_)) {
      if (Keys::has_twins(bits)) *((bits & ~Keys::sign) == 0 ? zero : nan)++ = bits;
    }
  }

 private:
  Keys keys_;
  const Word* source_;
  std::int64_t length_;
};

/// For positions: a word is as many of a key's leading bits as fit above its position. Words whose
/// leading bits are equal are sorted again, by the next ones.
template <class Keys>
class PositionCode {
 public:
  using Word = std::uint64_t;

  PositionCode(const oa_sort_job& job, const Keys& keys, const Workers& workers)
      : keys_(keys),
        source_(reinterpret_cast<const Bits*>(job.source)),
        length_(job.length),
        position_bits_(std::bit_width(static_cast<Word>(job.length - 1))),
        position_mask_((Word{1} << position_bits_) - 1) {
    if (left_over(8 * sizeof(Bits)) > 0) fit_to_keys(job.rows * job.length, workers);
  }

  bool encode(const Block& block, Word* words) const {
    vectorised([=, code = *this] {
      for (std::int64_t row = 0; row < block.rows; ++row) {
        const Bits* bits = code.source_ + block.start(code.length_) + row * block.columns;
        Word* line = words + row * block.columns;
        for (std::int64_t i = 0; i < block.columns; ++i) {
          line[i] = code.word(bits[i], block.column + i, code.dropped_);
        }
      }
    });
    return false;
  }

  [[nodiscard]] Word boundary(Word word) const {
    return dropped_ > 0 ? word & ~position_mask_ : word;
  }

  void decode(const hwy::Sorter& highway, const Block& block, Word* words) const {
    if (dropped_ > 0 && has_ties(words, block.size())) {
      for (std::int64_t row = 0; row < block.rows; ++row) {
        break_ties(highway, source_ + (block.row + row) * length_,
                   std::span(words + row * block.columns, block.columns), dropped_);
      }
    }
    vectorised([=, mask = position_mask_] {
      for (std::int64_t i = 0; i < block.size(); ++i) words[i] &= mask;
    });
  }

  void restore(std::int64_t /*row*/, Word* /*sorted*/) const {}

 private:
  using Bits = typename Keys::Bits;

  /// How many of so many bits of a key find no room in a word.
  [[nodiscard]] int left_over(int key_bits) const {
    return std::max(key_bits + position_bits_ - 64, 0);
  }

  [[nodiscard]] Word word(Bits bits, Word position, int dropped) const {
    return (keys_.key(bits) - least_) >> dropped << position_bits_ | position;
  }

  /// Leading bits that all keys share would be wasted.
  void fit_to_keys(std::int64_t count, const Workers& workers) {
    constexpr std::int64_t piece = 1 << 16;
    std::mutex mutex;
    Word greatest = 0;
    least_ = std::numeric_limits<Word>::max();
    workers.run((count - 1) / piece + 1, [&](std::int64_t begin, std::int64_t end) {
      const auto [low, high] = vectorised([=, keys = keys_, bits = source_] {
        Bits min = std::numeric_limits<Bits>::max();
        Bits max = 0;
        for (std::int64_t i = begin * piece; i < std::min(end * piece, count); ++i) {
          const Bits key = keys.key(bits[i]);
          min = key < min ? key : min;
          max = key > max ? key : max;
        }
        return std::pair<Word, Word>(Word{min}, Word{max});
      });
      const std::lock_guard lock(mutex);
      least_ = std::min(least_, low);
      greatest = std::max(greatest, high);
    });
    dropped_ = left_over(std::bit_width(greatest - least_));
  }

  [[nodiscard]] bool has_ties(const Word* words, std::int64_t count) const {
    return vectorised([=, mask = position_mask_] {
      std::int64_t ties = 0;
      for (std::int64_t i = 1; i < count; ++i) ties += (words[i - 1] ^ words[i]) <= mask ? 1 : 0;
      return ties > 0;
    });
  }

  /// `words` are sorted, and lack the last `dropped` bits of their keys.
  void break_ties(const hwy::Sorter& highway, const Bits* row, std::span<Word> words,
                  int dropped) const {
    const int rest = left_over(dropped);
    for (auto first = words.begin(); first != words.end();) {
      const auto last = std::find_if(first + 1, words.end(),
                                     [&](Word other) { return (other ^ *first) > position_mask_; });
      const std::span tie(std::exchange(first, last), last);
      if (tie.size() == 1) continue;
      for (Word& own : tie) own = word(row[own & position_mask_], own & position_mask_, rest);
      if (!std::ranges::is_sorted(tie)) sort_words(highway, tie.data(), std::ssize(tie));
      if (rest > 0) break_ties(highway, row, tie, rest);
    }
  }

  Keys keys_;
  const Bits* source_;
  std::int64_t length_;
  int position_bits_;
  Word position_mask_;
  Word least_ = 0;   ///< is taken from every key
  int dropped_ = 0;  ///< the last bits of a key, which its first word lacks
};

}  // namespace omniarray::sdk::host::sorting
