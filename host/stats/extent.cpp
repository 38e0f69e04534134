#include "stats/extent.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>

namespace binet {

Extent extent_of(std::span<const double> values, std::size_t width) {
  const auto join = [](const Extent& a, const Extent& b) {
    return Extent{.least = std::min(a.least, b.least),
                  .greatest = std::max(a.greatest, b.greatest),
                  .gaps = a.gaps + b.gaps,
                  .rows_with_gaps = a.rows_with_gaps + b.rows_with_gaps};
  };
  const auto add_rows = [&](const tbb::blocked_range<std::size_t>& rows, Extent extent) {
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
      Extent one;
      for (const double value : values.subspan(row * width, width)) {
        one.least = std::min(one.least, value);  // a NaN in second place is passed over
        one.greatest = std::max(one.greatest, value);
        one.gaps += std::isnan(value) ? 1 : 0;
      }
      one.rows_with_gaps = one.gaps > 0 ? 1 : 0;
      extent = join(extent, one);
    }
    return extent;
  };
  return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, values.size() / width, 64),
                              Extent(), add_rows, join);
}

}  // namespace binet
