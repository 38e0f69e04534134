#pragma once

#include <cstddef>

namespace binet {

/// The chance that two independent normal rows have a correlation of `r` or more.
double correlation_tail(double r, std::size_t degrees_of_freedom);

/// The two tails of Student's t, as a base-10 logarithm, which does not underflow.
double log10_t_tails(double t, std::size_t degrees_of_freedom);

}  // namespace binet
