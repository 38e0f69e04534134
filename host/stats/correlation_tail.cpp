#include "stats/correlation_tail.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace binet {

double correlation_tail(double r, std::size_t degrees_of_freedom) {
  if (std::abs(r) >= 1) return r > 0 ? 0 : 1;
  const auto df = static_cast<double>(degrees_of_freedom);
  return cdf(complement(boost::math::students_t(df), r * std::sqrt(df / (1 - (r * r)))));
}

double log10_t_tails(double t, std::size_t degrees_of_freedom) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (std::isinf(t)) return -HUGE_VAL;
  const auto df = static_cast<double>(degrees_of_freedom);
  const double p =
      2 * cdf(boost::math::students_t_distribution<double, InDoubles>(df), -std::abs(t));
  if (p > 1e-280) return std::log10(p);
  // I_x(a, 1/2) = x^a sqrt(1 - x) / (a B(a, 1/2)) * 2F1(a + 1/2, 1; a + 1; x)
  const double a = df / 2;
  const double x = df / (df + (t * t));
  double series = 0;
  double term = 1;
  for (int k = 0; term > 1e-17; ++k) {
    series += term;
    term *= x * (a + 0.5 + k) / (a + 1 + k);
  }
  return (a * std::log10(x)) +
         std::log10(std::sqrt(1 - x) * series / (a * boost::math::beta(a, 0.5, InDoubles())));
}

}  // namespace binet
