#include "stats/tails.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace binet {

double log10_chi2_tail(double chi2) {
  const double x = std::sqrt(std::max(chi2, 0.0) / 2);
  if (x < 25) return std::log10(std::erfc(x));
  // erfc(x) = exp(-x^2) / (x sqrt(pi)) (1 - u + 3 u^2 - 15 u^3 + ...), with u = 1 / (2 x^2).
  const double u = 1 / chi2;
  const double series = 1 - (u * (1 - (3 * u * (1 - (5 * u * (1 - (7 * u)))))));
  return std::log10(series * std::numbers::inv_sqrtpi / x) - (chi2 / 2 * std::numbers::log10e);
}

void adjust_ranked(std::span<double> log10_p, std::size_t tests) {
  double least = 0;
  for (std::size_t rank = log10_p.size(); rank > 0; --rank) {
    double& value = log10_p[rank - 1];
    if (value < least)
      least = std::min(least,
                       value + std::log10(static_cast<double>(tests) / static_cast<double>(rank)));
    value = least;
  }
}

std::vector<double> log10_q_values(std::span<const double> log10_p) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < log10_p.size(); ++i) {
    if (!std::isnan(log10_p[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return log10_p[i]; });
  std::vector<double> ranked(order.size());
  std::ranges::transform(order, ranked.begin(), [&](std::size_t i) { return log10_p[i]; });
  adjust_ranked(ranked, ranked.size());
  std::vector<double> q(log10_p.begin(), log10_p.end());
  for (std::size_t rank = 0; rank < order.size(); ++rank) q[order[rank]] = ranked[rank];
  return q;
}

}  // namespace binet
