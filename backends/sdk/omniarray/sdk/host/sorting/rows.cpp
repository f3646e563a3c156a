// Dealing a job to threads: whole rows if there are enough, and otherwise ranges of keys.
#include <atomic>
#include <omniarray/sdk/host/sort.hpp>
#include <optional>
#include <random>

#include "codes.hpp"

namespace omniarray::sdk::host::sorting {
namespace {

/// Elements that a thread takes at a time, and that stay in its cache.
constexpr std::int64_t block_size = 8192;
/// A shorter row is sorted before threads could share it out.
constexpr std::int64_t min_shared_length = 1 << 16;

template <class Code>
void sort_whole_rows(const Code& code, const oa_sort_job& job, const Workers& workers) {
  using Word = typename Code::Word;
  constexpr std::int64_t lanes = Network::vector_bytes / sizeof(Word);
  const std::int64_t length = job.length;
  std::optional<Network> network;
  if (length <= Network::max_length && job.rows >= lanes) network.emplace(length);
  const std::int64_t unit = network ? lanes : 1;
  const std::int64_t step = std::max<std::int64_t>(block_size / (length * unit), 1) * unit;

  workers.run((job.rows - 1) / step + 1, [&](std::int64_t begin, std::int64_t end) {
    const hwy::Sorter highway;
    for (std::int64_t first = begin * step; first < end * step; first += step) {
      const Block block{first, std::min(step, job.rows - first), 0, length};
      Word* const words = reinterpret_cast<Word*>(job.target) + first * length;
      const bool has_forgotten = code.encode(block, words);
      for (auto row = network ? network->sort(words, block.rows) : 0; row < block.rows; ++row) {
        sort_words(highway, words + row * length, length);
      }
      code.decode(highway, block, words);
      for (std::int64_t row = 0; has_forgotten && row < block.rows; ++row) {
        code.restore(first + row, words + row * length);
      }
    }
  });
}

/// A sample sort. Threads count, then move, the words of their shares of the row into buckets, and
/// then sort a bucket each. Words are encoded twice, so that no memory but the target is needed.
template <class Code>
class SharedRow {
 public:
  using Word = typename Code::Word;

  SharedRow(const Code& code, const oa_sort_job& job, std::int64_t row, const Workers& workers)
      : code_(code),
        workers_(workers),
        row_(row),
        length_(job.length),
        target_(reinterpret_cast<Word*>(job.target) + row * job.length),
        buckets_(std::min(2 * workers.count(), max_buckets)),
        places_(buckets_) {}

  void sort() {
    choose_splitters();
    for_each_share([&](std::int64_t share) { count(share); });
    std::array<std::int64_t, max_buckets + 1> starts{};
    for (int bucket = 0; bucket < buckets_; ++bucket) {
      std::int64_t& end = starts[bucket + 1] = starts[bucket];
      for (Places& places : places_) end += std::exchange(places[bucket], end);
    }
    for_each_share([&](std::int64_t share) { move(share); });
    for_each_share([&](std::int64_t bucket) {
      const Block block{row_, 1, starts[bucket], starts[bucket + 1] - starts[bucket]};
      const hwy::Sorter highway;
      sort_words(highway, target_ + block.column, block.columns);
      code_.decode(highway, block, target_ + block.column);
    });
    if (has_forgotten_) code_.restore(row_, target_);
  }

 private:
  static constexpr int max_buckets = 64;
  static constexpr int piece_size = 1024;
  using Places = std::array<std::int64_t, max_buckets>;

  /// There are as many shares as buckets.
  template <class Body>
  void for_each_share(const Body& body) const {
    workers_.run(buckets_, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t share = begin; share < end; ++share) body(share);
    });
  }

  /// Calls `body(words, count)` on the pieces of a share.
  template <class Body>
  void for_each_piece(std::int64_t share, const Body& body) {
    alignas(Network::vector_bytes) std::array<Word, piece_size> words;
    const std::int64_t end = length_ * (share + 1) / buckets_;
    bool has_forgotten = false;
    for (std::int64_t column = length_ * share / buckets_; column < end; column += piece_size) {
      const Block piece{row_, 1, column, std::min<std::int64_t>(piece_size, end - column)};
      has_forgotten |= code_.encode(piece, words.data());
      body(words.data(), static_cast<int>(piece.columns));
    }
    if (has_forgotten) has_forgotten_ = true;
  }

  void choose_splitters() {
    std::array<Word, 1024> sample;
    std::minstd_rand random;  // only the balance of the work depends on it
    std::uniform_int_distribution<std::int64_t> column(0, length_ - 1);
    for (Word& word : sample) code_.encode({row_, 1, column(random), 1}, &word);
    sort_words(hwy::Sorter(), sample.data(), sample.size());
    for (int bucket = 1; bucket < buckets_; ++bucket) {
      splitters_.push_back(code_.boundary(sample[sample.size() * bucket / buckets_]));
    }
  }

  void count(std::int64_t share) {
    Places& counts = places_[share];
    for_each_piece(share, [&](const Word* words, int size) {
      vectorised([=, &counts, splitters = std::span(splitters_)] {
        counts[0] += size;
        for (std::size_t n = 0; n < splitters.size(); ++n) {
          Word beyond = 0;
          for (int i = 0; i < size; ++i) beyond += words[i] >= splitters[n] ? 1 : 0;
          counts[n] -= beyond;
          counts[n + 1] += beyond;
        }
      });
    });
  }

  void move(std::int64_t share) {
    std::array<Word*, max_buckets> next;
    for (int bucket = 0; bucket < buckets_; ++bucket) {
      next[bucket] = target_ + places_[share][bucket];
    }
    for_each_piece(share, [&](const Word* words, int size) {
      vectorised([=, &next, splitters = std::span(splitters_)] {
        alignas(Network::vector_bytes) std::array<Word, piece_size> bucket{};
        for (const Word splitter : splitters) {
          for (int i = 0; i < size; ++i) bucket[i] += words[i] >= splitter ? 1 : 0;
        }
        for (int i = 0; i < size; ++i) *next[bucket[i]]++ = words[i];
      });
    });
  }

  const Code& code_;
  const Workers& workers_;
  std::int64_t row_;
  std::int64_t length_;
  Word* target_;
  int buckets_;
  std::vector<Word> splitters_;  ///< the least word of each bucket but the first
  /// For each share and bucket: first how many words it has, then where they go.
  std::vector<Places> places_;
  std::atomic<bool> has_forgotten_ = false;
};

template <class Code>
void sort_rows(const Code& code, const oa_sort_job& job, const Workers& workers) {
  // Narrower words are sorted by counting, which costs less than moving them into buckets.
  if constexpr (sizeof(typename Code::Word) >= 4) {
    if (job.length >= min_shared_length && 2 * job.rows <= workers.count()) {
      for (std::int64_t row = 0; row < job.rows; ++row) SharedRow(code, job, row, workers).sort();
      return;
    }
  }
  sort_whole_rows(code, job, workers);
}

template <class Keys>
void sort_elements(const oa_sort_job& job, Keys keys, const Workers& workers) {
  if constexpr (!Keys::is_real && sizeof(typename Keys::Bits) >= 4) {
    // Ascending signed integers serve as words themselves, which spares the pass that decodes.
    if (keys.flip == Keys::sign) {
      keys.flip = 0;
      using Signed = std::make_signed_t<typename Keys::Bits>;
      return sort_rows(ElementCode<Keys, Signed>(job, keys), job, workers);
    }
  }
  sort_rows(ElementCode(job, keys), job, workers);
}

}  // namespace
}  // namespace omniarray::sdk::host::sorting

void oa_highway_sort(const oa_sort_job& job, const omniarray::sdk::host::Workers& workers) {
  using namespace omniarray::sdk::host::sorting;
  omniarray::abi::with_sort_keys(job, [&](auto keys) {
    if (omniarray::abi::wants_positions(job)) {
      sort_rows(PositionCode(job, keys, workers), job, workers);
    } else {
      sort_elements(job, keys, workers);
    }
  });
}
