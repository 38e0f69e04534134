#pragma once

#include <Random123/philox.h>

#include <cstdint>
#include <span>
#include <utility>

#include "common/host_device.hpp"

namespace binet {

/// Counter-based draws: each is a function of the seed, the stream and its own coordinates, so
/// that no result depends on the order of the work or on the device.
class RandomStream {
 public:
  /// Four independent words.
  using Block = r123::Philox4x64::ctr_type;

  BINET_HOST_DEVICE RandomStream(std::uint64_t seed, std::uint64_t stream) : key_{{seed, stream}} {}

  [[nodiscard]] BINET_HOST_DEVICE Block block(std::uint64_t i, std::uint64_t j = 0,
                                              std::uint64_t k = 0) const {
    return r123::Philox4x64()({{i, j, k, 0}}, key_);
  }

 private:
  r123::Philox4x64::key_type key_;
};

/// Turns a random word into a whole number under `count`.
BINET_HOST_DEVICE inline std::uint32_t below(std::uint32_t count, std::uint64_t word) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::uint32_t>((Wide{word} * count) >> 64);
}

/// Fills `order` with 0, 1, 2, ... in a random order. Its draws have the coordinates (i, any, k).
inline void shuffle_numbers(std::span<std::uint32_t> order, const RandomStream& random,
                            std::uint64_t i, std::uint64_t k) {
  for (std::uint32_t next = 0; next < order.size(); ++next) {
    order[next] = next;
    std::swap(order[next], order[below(next + 1, random.block(i, next, k)[0])]);
  }
}

}  // namespace binet
