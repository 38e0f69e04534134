#include "prepare/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <numbers>
#include <vector>

#include "binet/error.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "prepare/ordering.hpp"

namespace binet {
namespace {

constexpr double greatest_log2 = 100;
/// Sums of squares stay finite under this.
constexpr double greatest_value = 1e100;
constexpr double no_floor = -std::numeric_limits<double>::infinity();

/// A gap stays a gap.
double raised(double value, double floor) { return value < floor ? floor : value; }

struct Census {
  std::size_t nonzero = 0;
  std::size_t large = 0;
  double least = 0;
  double greatest = 0;
};

Census take_census(std::span<const double> values, double floor) {
  Census total;
  std::mutex mutex;
  for_each_part(values.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    Census part;
    for (const double raw : values.subspan(begin, end - begin)) {
      const double value = raised(raw, floor);
      part.nonzero += std::abs(value) > 0 ? 1 : 0;
      part.large += value > greatest_log2 ? 1 : 0;
      part.least = std::min(part.least, value);
      part.greatest = std::max(part.greatest, value);
    }
    const std::scoped_lock lock(mutex);
    total.nonzero += part.nonzero;
    total.large += part.large;
    total.least = std::min(total.least, part.least);
    total.greatest = std::max(total.greatest, part.greatest);
  });
  return total;
}

/// A million over each sample's total. An empty library is an error: it has no counts per million.
std::vector<double> depth_factors(const Expression& expression, double floor,
                                  std::span<const std::uint32_t> rows) {
  std::vector<double> factors(expression.samples.size());
  for (const std::uint32_t row : rows) {
    const std::span<const double> counts = expression.row(row);
    for (std::size_t i = 0; i < factors.size(); ++i) {
      factors[i] += std::isnan(counts[i]) ? 0 : raised(counts[i], floor);
    }
  }
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (factors[i] < 1 / greatest_value && has_values(expression, i)) {
      throw InputError(fmt::format("{}: sample {} has no counts at all; remove it",
                                   expression.source, shown(expression.samples[i])));
    }
    factors[i] = 1e6 / factors[i];
  }
  return factors;
}

}  // namespace

Scale resolve_scale(const Expression& expression) {
  const double floor = expression.floor.value_or(no_floor);
  const Census census = take_census(expression.values, floor);
  if (std::max(census.greatest, -census.least) > greatest_value) {
    throw InputError(
        fmt::format("{} holds a value beyond {:g} in size, which is no expression level",
                    expression.source, greatest_value));
  }
  Scale scale = expression.scale;
  if (scale == Scale::automatic && census.large * 100 <= census.nonzero) scale = Scale::log2;
  if (scale == Scale::log2 || scale == Scale::log10) return scale;

  if (census.least < 0) {
    throw InputError(fmt::format(
        "{} is not on a log scale, yet has negative values ({:g} to {:g}). Raise them with --floor "
        "X, or give --scale log2 to use them as they are",
        expression.source, census.least, census.greatest));
  }
  if (scale != Scale::automatic) return scale;
  const bool whole = std::ranges::all_of(expression.values, [&](double value) {
    return std::isnan(value) || raised(value, floor) == std::floor(raised(value, floor));
  });
  return whole ? Scale::counts : Scale::linear;
}

void convert_to_log2(Expression& expression, Scale scale, std::span<const std::uint32_t> rows) {
  if (scale == Scale::log2 && !expression.floor) return;
  const double floor = expression.floor.value_or(no_floor);
  const std::vector<double> factors = scale == Scale::counts
                                          ? depth_factors(expression, floor, rows)
                                          : std::vector<double>(expression.samples.size(), 1);
  for_each_part(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const std::span<double> values = expression.row(row);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const double value = raised(values[i], floor);
        if (scale == Scale::log2) {
          values[i] = value;
        } else if (scale == Scale::log10) {
          values[i] = value * (std::numbers::ln10 / std::numbers::ln2);
        } else {
          values[i] = std::log2((value * factors[i]) + 1);
        }
      }
    }
  });
}

}  // namespace binet
