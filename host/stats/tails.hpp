// Probabilities as base-10 logarithms, which do not underflow.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace binet {

/// The upper tail of chi-square with one degree of freedom.
double log10_chi2_tail(double chi2);

/// Turns the least p-values of so many tests, in rising order, into Benjamini-Hochberg q-values.
/// A q is exact if it is under the p of every test left out.
void adjust_ranked(std::span<double> log10_p, std::size_t tests);

/// Benjamini-Hochberg q-values. A NaN is no test, and stays NaN.
std::vector<double> log10_q_values(std::span<const double> log10_p);

}  // namespace binet
