#include "stats/correlation_tail.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace binet {

double correlation_tail(double r, std::size_t degrees_of_freedom) {
  if (std::abs(r) >= 1) return r > 0 ? 0 : 1;
  const auto df = static_cast<double>(degrees_of_freedom);
  return cdf(complement(boost::math::students_t(df), r * std::sqrt(df / (1 - (r * r)))));
}

}  // namespace binet
