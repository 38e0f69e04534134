#include "support/naive_boost.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "binet/simulate.hpp"

namespace binet::test {
namespace {

using Values = std::vector<double>;

double naive_dot(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Values less_mean(Values values) {
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  return values;
}

double naive_prior(Values degrees, std::size_t gene, double gain) {
  const double top = std::ranges::max(degrees);
  degrees[gene] += gain;
  std::array<int, 11> counts{};
  for (const double degree : degrees) {
    if (degree > 0)
      ++counts.at(degree > top ? 10 : std::min(9, static_cast<int>(10 * degree / top)));
  }
  Values x;
  Values y;
  for (int bin = 0; bin < 11; ++bin) {
    if (counts.at(bin) == 0) continue;
    x.push_back(std::log((bin + 0.5) * top / 10));
    y.push_back(std::log(counts.at(bin)));
  }
  x = less_mean(x);
  y = less_mean(y);
  if (x.size() < 3 || naive_dot(x, y) > -1e-12) return 0.001;
  return std::max(0.001, std::pow(naive_dot(x, y), 2) / naive_dot(x, x) / naive_dot(y, y));
}

/// With no degrees, there is no prior.
std::size_t naive_pick(const std::vector<Values>& x, std::size_t target, const Values& residual,
                       const Values& degrees, double nu) {
  Values scores;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double b = naive_dot(x[j], residual);
    const double rss = std::max(naive_dot(residual, residual) - (b * b), 0x1p-20);
    const double prior = degrees.empty() ? 1 : naive_prior(degrees, j, nu * std::abs(b));
    scores.push_back(j == target ? -HUGE_VAL : std::log(prior) - std::log(rss));
  }
  return std::ranges::max_element(scores) - scores.begin();
}

}  // namespace

std::vector<Values> naive_boost(const Profiles& profiles, const BoostOptions& options) {
  const std::size_t genes = profiles.rows;
  const auto n = static_cast<double>(profiles.samples);
  std::vector<Values> x;
  for (std::size_t i = 0; i < genes; ++i) {
    for (double& value : x.emplace_back(profiles.row(i), profiles.row(i) + profiles.samples))
      value = std::ldexp(value, -Profiles::fraction_bits);
  }
  std::vector<Values> residuals = x;
  std::vector<Values> betas(genes, Values(genes));
  std::vector<Values> kept = betas;
  Values least_bic(genes);
  for (std::size_t step = 0; step < options.steps; ++step) {
    Values degrees(options.prior == Prior::on && step > 0 ? genes : 0);
    for (std::size_t j = 0; j < degrees.size(); ++j) {
      for (const Values& row : betas) degrees[j] += std::abs(row[j]);
    }
    for (std::size_t i = 0; i < genes; ++i) {
      Values& r = residuals[i];
      const std::size_t j = naive_pick(x, i, r, degrees, options.step_size);
      const double change = options.step_size * naive_dot(x[j], r);
      betas[i][j] += change;
      for (std::size_t k = 0; k < r.size(); ++k) r[k] -= change * x[j][k];
      const auto sources = static_cast<double>(genes - std::ranges::count(betas[i], 0));
      const double bic =
          (n * std::log(std::max(naive_dot(r, r), 0x1p-20))) + (sources * std::log(n));
      if (bic < least_bic[i] || options.stop == Stop::fixed) kept[i] = betas[i];
      least_bic[i] = std::min(least_bic[i], bic);
    }
  }
  return kept;
}

Profiles network_profiles(std::size_t genes, std::size_t samples, std::uint64_t seed) {
  Progress silent;
  const NetworkSimulation options{
      .genes = std::max<std::size_t>(genes, 5), .samples = samples, .seed = seed};
  Profiles profiles = prepare_network(simulate_network(options).expression, silent).profiles;
  profiles.rows = genes;
  profiles.values.resize(genes * profiles.stride());
  return profiles;
}

}  // namespace binet::test
