#include "netsam/regressions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace binet {

std::vector<GenePair> Regressions::pairs() const {
  std::vector<GenePair> pairs;
  for (std::uint32_t target = 0; target + 1 < offsets.size(); ++target) {
    for (const auto [source, coefficient] : of(target)) {
      if (coefficient == 0) continue;
      pairs.push_back(target < source ? GenePair{.a = target, .b = source, .beta_ab = coefficient}
                                      : GenePair{.a = source, .b = target, .beta_ba = coefficient});
    }
  }
  const auto key = [](const GenePair& pair) { return (std::uint64_t{pair.a} << 32) | pair.b; };
  std::ranges::sort(pairs, {}, key);
  std::size_t count = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    GenePair pair = pairs[i];
    if (i + 1 < pairs.size() && key(pairs[i + 1]) == key(pair)) {
      ++i;
      pair.beta_ab += pairs[i].beta_ab;
      pair.beta_ba += pairs[i].beta_ba;
    }
    pair.score = std::abs(pair.beta_ab) + std::abs(pair.beta_ba);
    pairs[count++] = pair;
  }
  pairs.resize(count);
  return pairs;
}

}  // namespace binet
