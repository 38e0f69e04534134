#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binet/network.hpp"

namespace binet {

struct Term {
  std::uint32_t source;
  double coefficient;  ///< 0 for a source that boosting took up only after the round that it keeps
};

/// Of each gene on the others: the rows of B.
struct Regressions {
  std::vector<std::size_t> offsets = {0};
  std::vector<Term> terms;

  [[nodiscard]] std::span<const Term> of(std::size_t target) const {
    return std::span(terms).subspan(offsets[target], offsets[target + 1] - offsets[target]);
  }

  /// The pairs with a coefficient, by their genes, with the score |B_ab| + |B_ba|.
  [[nodiscard]] std::vector<GenePair> pairs() const;
};

}  // namespace binet
