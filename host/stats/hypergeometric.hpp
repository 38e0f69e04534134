#pragma once

#include <cstddef>
#include <vector>

namespace binet {

/// Draws without replacement from `population` items.
class Hypergeometric {
 public:
  explicit Hypergeometric(std::size_t population);

  /// The base-10 logarithm of the chance that `drawn` items hold `hits` or more of `marked` ones.
  [[nodiscard]] double log10_tail(std::size_t hits, std::size_t marked, std::size_t drawn) const;

 private:
  [[nodiscard]] double log_choose(std::size_t n, std::size_t k) const;

  std::size_t population_;
  std::vector<double> log_factorials_;
};

}  // namespace binet
