// Statistics of one row of values. Sums run in a fixed order, so every machine rounds them alike.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace binet {

double sum(std::span<const double> values);
double inner_product(std::span<const double> a, std::span<const double> b);

/// Subtracts the mean.
void centre(std::span<double> values);

/// Reorders `values`, of which there is at least one.
double median(std::span<double> values);

/// Ranks start at 1, and ties share their mean rank. `order` is scratch space.
void replace_by_midranks(std::span<double> values, std::vector<std::uint32_t>& order);

}  // namespace binet
