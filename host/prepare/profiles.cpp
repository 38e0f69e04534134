#include "prepare/profiles.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "common/large_vector.hpp"
#include "core/parallel.hpp"
#include "stats/rows.hpp"

namespace binet {

Profiles make_profiles(std::size_t rows, std::size_t samples, const CentredRow& centred_row) {
  Profiles profiles{.rows = rows, .samples = samples, .values = {}};
  profiles.values = large_vector<std::int32_t>(rows * profiles.stride());
  for_each_part(rows, 64, [&](std::size_t begin, std::size_t end) {
    std::vector<double> values(samples);
    for (std::size_t row = begin; row < end; ++row) {
      centred_row(row, values);
      const double squares = inner_product(values, values);
      if (squares == 0) continue;
      const double factor = (1 << Profiles::fraction_bits) / std::sqrt(squares);
      std::ranges::transform(values, profiles.row(row), [&](double value) {
        return static_cast<std::int32_t>(std::lrint(value * factor));
      });
    }
  });
  return profiles;
}

}  // namespace binet
