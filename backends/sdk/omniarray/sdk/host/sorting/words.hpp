// Sorting integers on one thread. Equal ones cannot be told apart, so any sort will do.
#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "vectorised.hpp"

namespace omniarray::sdk::host::sorting {

template <class Word>
void sort_by_counting(Word* words, std::int64_t count) {
  std::vector<std::int64_t> counts(std::size_t{1} << 8 * sizeof(Word));
  for (std::int64_t i = 0; i < count; ++i) ++counts[words[i]];
  for (std::size_t word = 0; word < counts.size(); ++word) {
    words = std::fill_n(words, counts[word], static_cast<Word>(word));
  }
}

template <class Word>
void sort_words(const hwy::Sorter& highway, Word* words, std::int64_t count) {
  // Highway takes as long for a few words as for a hundred.
  constexpr std::int64_t few = 24;
  constexpr std::int64_t more_than_counters = 1 << 18;
  if (count <= few) {
    std::sort(words, words + count);
  } else if constexpr (sizeof(Word) == 1) {
    sort_by_counting(words, count);
  } else {
    if constexpr (sizeof(Word) == 2) {
      if (count >= more_than_counters) return sort_by_counting(words, count);
    }
    highway(words, count, hwy::SortAscending());
  }
}

/// Batcher's merge exchange, which sorts a short row in each lane of a vector.
class Network {
 public:
  static constexpr int max_length = 256;
  static constexpr int vector_bytes = 64;

  explicit Network(int length) : length_(length) {
    const int top = static_cast<int>(std::bit_ceil(static_cast<unsigned>(length)) / 2);
    for (int bit = top; bit > 0; bit /= 2) {
      add_round(bit, bit, 0);
      for (int span = top; span > bit; span /= 2) add_round(span - bit, bit, bit);
    }
  }

  /// Sorts as many of the first rows as fill whole vectors, and returns their number.
  template <class Word>
  std::int64_t sort(Word* words, std::int64_t rows) const {
    constexpr int lanes = vector_bytes / sizeof(Word);
    const std::int64_t taken = rows - rows % lanes;
    vectorised([=, length = length_, pairs = std::span(pairs_)] {
      alignas(vector_bytes) std::array<std::array<Word, lanes>, max_length> columns;
      for (Word* batch = words; batch < words + taken * length; batch += lanes * length) {
        for (int i = 0; i < length; ++i) {
          for (int lane = 0; lane < lanes; ++lane) columns[i][lane] = batch[lane * length + i];
        }
        for (const auto& [low, high] : pairs) {
          exchange<lanes>(columns[low].data(), columns[high].data());
        }
        for (int i = 0; i < length; ++i) {
          for (int lane = 0; lane < lanes; ++lane) batch[lane * length + i] = columns[i][lane];
        }
      }
    });
    return taken;
  }

 private:
  void add_round(int distance, int bit, int wanted) {
    for (int i = 0; i + distance < length_; ++i) {
      if ((i & bit) == wanted) pairs_.emplace_back(i, i + distance);
    }
  }

  template <int lanes, class Word>
  static void exchange(Word* __restrict low, Word* __restrict high) {
    // Unrolled, it would no longer be a loop that the compiler vectorises.
#pragma GCC unroll 1
    for (int lane = 0; lane < lanes; ++lane) {
      const Word a = low[lane];
      const Word b = high[lane];
      const Word least = std::min(a, b);
      low[lane] = least;
      high[lane] = a ^ b ^ least;  // cheaper than a maximum of 64-bit lanes
    }
  }

  int length_;
  std::vector<std::pair<std::uint8_t, std::uint8_t>> pairs_;
};

}  // namespace omniarray::sdk::host::sorting
