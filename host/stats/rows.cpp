#include "stats/rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace binet {
namespace {

/// Eight running sums, which the compiler may keep in vectors of any width.
template <class Term>
double sum_of(std::size_t count, const Term& term) {
  constexpr std::size_t lanes = 8;
  std::array<double, lanes> sums{};
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += term(i + lane);
  }
  double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (; i < count; ++i) total += term(i);
  return total;
}

}  // namespace

double sum(std::span<const double> values) {
  return sum_of(values.size(), [&](std::size_t i) { return values[i]; });
}

double inner_product(std::span<const double> a, std::span<const double> b) {
  return sum_of(a.size(), [&](std::size_t i) { return a[i] * b[i]; });
}

void centre(std::span<double> values) {
  const double mean = sum(values) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

void standardise(std::span<double> values) {
  const Moments moments = moments_of(values);
  const double factor =
      moments.squares > 0 ? std::sqrt(static_cast<double>(moments.count) / moments.squares) : 0;
  for (double& value : values) value = (value - moments.mean) * factor;
}

Moments moments_of(std::span<const double> values) {
  const auto is_known = [](double value) { return !std::isnan(value); };
  const auto first = std::ranges::find_if(values, is_known);
  if (first == values.end()) return {};
  const auto count = static_cast<std::size_t>(std::ranges::count_if(values, is_known));
  const auto from = [&](std::size_t i, double origin) {
    return is_known(values[i]) ? values[i] - origin : 0;
  };
  const double mean =
      *first + (sum_of(values.size(), [&](std::size_t i) { return from(i, *first); }) /
                static_cast<double>(count));
  return {.count = count, .mean = mean, .squares = sum_of(values.size(), [&](std::size_t i) {
                                          return from(i, mean) * from(i, mean);
                                        })};
}

double median(std::span<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

void replace_by_midranks(std::span<double> values, std::vector<std::uint32_t>& order) {
  order.resize(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return values[i]; });
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && values[order[end]] == values[order[begin]]) ++end;
    const double rank = static_cast<double>(begin + 1 + end) / 2;
    for (std::size_t i = begin; i < end; ++i) values[order[i]] = rank;
  }
}

}  // namespace binet
