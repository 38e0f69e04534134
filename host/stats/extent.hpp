#pragma once

#include <cstddef>
#include <limits>
#include <span>

namespace binet {

struct Extent {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();
  std::size_t gaps = 0;
  std::size_t rows_with_gaps = 0;
};

/// Of a matrix with rows of `width` values, in which NaN is a gap.
Extent extent_of(std::span<const double> values, std::size_t width);

}  // namespace binet
