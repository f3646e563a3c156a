// Philox4x32-10, as its paper gives it.
#pragma once

#include <array>
#include <cstdint>

namespace omniarray::test {

using PhiloxBlock = std::array<std::uint32_t, 4>;

inline PhiloxBlock philox(PhiloxBlock block, std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t left = std::uint64_t{0xD2511F53} * block[0];
    const std::uint64_t right = std::uint64_t{0xCD9E8D57} * block[2];
    block = {static_cast<std::uint32_t>(right >> 32) ^ block[1] ^ key[0],
             static_cast<std::uint32_t>(right),
             static_cast<std::uint32_t>(left >> 32) ^ block[3] ^ key[1],
             static_cast<std::uint32_t>(left)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return block;
}

/// What a Generator's `bits` gives at this counter.
inline std::uint64_t philox_word(std::uint64_t seed, std::uint64_t counter) {
  const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
  const PhiloxBlock block =
      philox({low(counter), low(counter >> 32), 0, 0}, {low(seed), low(seed >> 32)});
  return block[0] | std::uint64_t{block[1]} << 32;
}

}  // namespace omniarray::test
