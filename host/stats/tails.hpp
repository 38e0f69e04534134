// Probabilities as base-10 logarithms, which do not underflow.
#pragma once

#include <span>
#include <vector>

namespace binet {

/// The upper tail of chi-square with one degree of freedom.
double log10_chi2_tail(double chi2);

/// Benjamini-Hochberg q-values. A NaN is no test, and stays NaN.
std::vector<double> log10_q_values(std::span<const double> log10_p);

}  // namespace binet
