#include "netsam/prior.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace binet {
namespace {

/// The sums of a regression of log count on log bin centre, over the bins that are not empty.
struct PowerLawSums {
  double bins = 0;
  double x = 0;
  double y = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;

  static PowerLawSums of_bin(std::uint32_t bin, std::size_t count) {
    if (count == 0) return {};
    const double x = std::log(bin + 0.5);  // the bins' width changes no correlation
    const double y = std::log(static_cast<double>(count));
    return {1, x, y, x * x, x * y, y * y};
  }

  [[nodiscard]] PowerLawSums plus(const PowerLawSums& other, double sign = 1) const {
    return {bins + (sign * other.bins), x + (sign * other.x),   y + (sign * other.y),
            xx + (sign * other.xx),     xy + (sign * other.xy), yy + (sign * other.yy)};
  }

  /// C2: the squared correlation, if the slope is negative.
  [[nodiscard]] double fit() const {
    constexpr double least_fit = 0.001;
    constexpr double rounding = 1e-10;  // equal counts have no slope
    const double covariance = (bins * xy) - (x * y);
    if (bins < 3 || covariance > -rounding) return least_fit;
    const double variances = ((bins * xx) - (x * x)) * ((bins * yy) - (y * y));
    return std::clamp(covariance * covariance / variances, least_fit, 1.0);
  }
};

}  // namespace

void set_flat_prior(PriorTable& prior, std::span<Standing> standings) {
  for (auto& row : prior.fit) std::ranges::fill(row, 1.0);
  prior.bins_per_b = 0;
  std::ranges::fill(standings, Standing{.room = 2, .bin = 0});
}

void set_scale_free_prior(std::span<const double> degrees, double step_size, PriorTable& prior,
                          std::span<Standing> standings) {
  const double greatest = std::ranges::max(degrees);
  if (greatest <= 0) return set_flat_prior(prior, standings);
  const double bins_per_degree = degree_bins / greatest;
  const double b_per_bin = 1 / (bins_per_degree * step_size);
  prior.bins_per_b = static_cast<float>(1 / b_per_bin);

  std::array<std::size_t, degree_bins + 1> counts{};
  for (std::size_t gene = 0; gene < degrees.size(); ++gene) {
    const double place = degrees[gene] * bins_per_degree;
    const auto bin = static_cast<std::uint32_t>(std::min(place, degree_bins - 1.0));
    standings[gene] = {.room = static_cast<float>((bin + 1 - place) * b_per_bin),
                       .bin = place > 0 ? bin : no_bin};
    ++counts[standings[gene].bin];
  }
  counts[no_bin] = 0;  // from here on, that place is the bin of overflow

  PowerLawSums now;
  std::array<PowerLawSums, degree_bins + 1> leaving{};
  std::array<PowerLawSums, degree_bins + 1> entering{};
  for (std::uint32_t bin = 0; bin <= degree_bins; ++bin) {
    const PowerLawSums own = PowerLawSums::of_bin(bin, counts[bin]);
    now = now.plus(own);
    if (counts[bin] > 0) leaving[bin] = PowerLawSums::of_bin(bin, counts[bin] - 1).plus(own, -1);
    entering[bin] = PowerLawSums::of_bin(bin, counts[bin] + 1).plus(own, -1);
  }
  for (std::uint32_t from = 0; from <= degree_bins; ++from) {
    const PowerLawSums without = now.plus(leaving[from]);
    for (std::uint32_t to = nearest_bin(from); to <= degree_bins; ++to) {
      const bool stays = to == from && from != no_bin;
      prior.fit[from][to] = (stays ? now : without.plus(entering[to])).fit();
    }
  }
}

}  // namespace binet
