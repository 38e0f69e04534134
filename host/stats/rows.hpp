// Statistics of one row of values. Sums run in a fixed order, so every machine rounds them alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace binet {

double sum(std::span<const double> values);
double inner_product(std::span<const double> a, std::span<const double> b);

/// Subtracts the mean.
void centre(std::span<double> values);

/// To mean 0 and a mean square of 1. Equal values become 0.
void standardise(std::span<double> values);

struct Moments {
  std::size_t count = 0;
  double mean = 0;
  double squares = 0;  ///< about the mean; exactly 0 for equal values
};

/// Of the values that are not NaN.
Moments moments_of(std::span<const double> values);

/// Reorders `values`, of which there is at least one.
double median(std::span<double> values);

/// Ranks start at 1, and ties share their mean rank. `order` is scratch space.
void replace_by_midranks(std::span<double> values, std::vector<std::uint32_t>& order);

}  // namespace binet
