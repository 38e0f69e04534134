#include "stats/hypergeometric.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace binet {

Hypergeometric::Hypergeometric(std::size_t population)
    : population_(population), log_factorials_(population + 1) {
  int sign = 0;  // plain lgamma writes a global
  for (std::size_t n = 0; n <= population; ++n)
    log_factorials_[n] = lgamma_r(static_cast<double>(n + 1), &sign);
}

double Hypergeometric::log_choose(std::size_t n, std::size_t k) const {
  return log_factorials_[n] - log_factorials_[k] - log_factorials_[n - k];
}

double Hypergeometric::log10_tail(std::size_t hits, std::size_t marked, std::size_t drawn) const {
  const std::size_t unmarked = population_ - marked;
  if (hits <= drawn - std::min(drawn, unmarked)) return 0;
  if (hits > std::min(marked, drawn)) return -HUGE_VAL;
  // Sum away from the mean, where the terms fall. The lower tail is the unmarked items' upper one.
  const bool upper = hits * population_ > marked * drawn;
  const std::size_t kind = upper ? marked : unmarked;
  const std::size_t others = population_ - kind;
  const std::size_t first = upper ? hits : drawn - hits + 1;
  double term = 1;
  double sum = 1;
  for (std::size_t k = first; k < std::min(kind, drawn) && term > 0x1p-56 * sum; ++k) {
    term *= static_cast<double>((kind - k) * (drawn - k)) /
            static_cast<double>((k + 1) * (others + k + 1 - drawn));
    sum += term;
  }
  const double log_tail = log_choose(kind, first) + log_choose(others, drawn - first) -
                          log_choose(population_, drawn) + std::log(sum);
  return (upper ? log_tail : std::log1p(-std::exp(log_tail))) * std::numbers::log10e;
}

}  // namespace binet
