#pragma once

#include <Random123/philox.h>

#include <Random123/boxmuller.hpp>
#include <cstdint>

namespace binet {

/// Counter-based draws: each is a function of the seed, the stream and its own coordinates, so
/// that no result depends on the order of the work.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t stream) : key_{{seed, stream}} {}

  [[nodiscard]] std::uint64_t bits(std::uint64_t i, std::uint64_t j = 0) const {
    return block(i, j)[0];
  }

  [[nodiscard]] double normal(std::uint64_t i, std::uint64_t j = 0) const {
    const Generator::ctr_type words = block(i, j);
    return r123::boxmuller(words[0], words[1]).x;
  }

 private:
  using Generator = r123::Philox4x64;

  [[nodiscard]] Generator::ctr_type block(std::uint64_t i, std::uint64_t j) const {
    return Generator()({{i, j, 0, 0}}, key_);
  }

  Generator::key_type key_;
};

}  // namespace binet
