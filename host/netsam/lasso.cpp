#include "netsam/lasso.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>

#include "core/parallel.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

/// Near-copies of a gene trade weight ever more slowly, at no gain in fit.
constexpr int most_sweeps = 10'000;
constexpr double lasso_tolerance = 1e-8;

double soft_threshold(double value, double lambda) {
  return value - std::clamp(value, -lambda, lambda);
}

/// Adds the idle genes that break |gradient| <= lambda most, a few at a time, since each that
/// enters explains others away. Returns whether there were any.
bool admit_violators(std::span<const double> gradient, double lambda, std::vector<Term>& active) {
  std::vector<std::uint32_t> violators;
  for (std::uint32_t gene = 0; gene < gradient.size(); ++gene) {
    if (std::abs(gradient[gene]) > lambda + lasso_tolerance) violators.push_back(gene);
  }
  std::erase_if(violators, [&](std::uint32_t gene) {
    return std::ranges::find(active, gene, &Term::source) != active.end();
  });
  const auto end = violators.begin() + std::ssize(violators) -
                   std::max<std::ptrdiff_t>(0, std::ssize(violators) - 8 - std::ssize(active) / 2);
  std::ranges::partial_sort(violators, end, {}, [&](std::uint32_t gene) {
    return std::pair(-std::abs(gradient[gene]), gene);
  });
  for (auto gene = violators.begin(); gene != end; ++gene)
    active.push_back({.source = *gene, .coefficient = 0});
  return !violators.empty();
}

void descend_on_gram(const Gram& gram, std::span<const double> gradient, double lambda,
                     std::vector<Term>& active) {
  const std::size_t size = active.size();
  std::vector<double> slopes;
  std::vector<double> block;
  for (const Term& row : active) {
    slopes.push_back(gradient[row.source]);
    for (const Term& column : active) block.push_back(gram.row(row.source)[column.source]);
  }
  double change = 1;
  for (int sweep = 0; sweep < most_sweeps && change > lasso_tolerance; ++sweep) {
    change = 0;
    for (std::size_t k = 0; k < size; ++k) {
      double& beta = active[k].coefficient;
      const double next = soft_threshold(slopes[k] + beta, lambda);
      const double step = next - std::exchange(beta, next);
      if (step == 0) continue;
      change = std::max(change, std::abs(step));
      for (std::size_t j = 0; j < size; ++j) slopes[j] -= step * block[(k * size) + j];
    }
  }
}

std::vector<Term> lasso_of_target(const Gram& gram, std::size_t target, double lambda) {
  std::vector<Term> active;
  std::vector<double> gradient(gram.genes);
  while (true) {
    std::ranges::copy(gram.row(target), gradient.begin());
    for (const auto [source, beta] : active) {
      if (beta == 0) continue;
      const std::span<const float> row = gram.row(source);
      for (std::size_t j = 0; j < row.size(); ++j) gradient[j] -= beta * row[j];
    }
    gradient[target] = 0;
    if (!admit_violators(gradient, lambda, active)) break;
    descend_on_gram(gram, gradient, lambda, active);
  }
  std::erase_if(active, [](const Term& term) { return term.coefficient == 0; });
  return active;
}

/// Minimises -log likelihood / n + lambda |beta|_1, from the solution of the last penalty.
class LogisticLasso {
 public:
  explicit LogisticLasso(const Groups& groups)
      : n_(groups.columns()),
        cases_(groups.cases),
        x_(groups.values),
        eta_(n_,
             std::log(static_cast<double>(groups.cases) / static_cast<double>(groups.controls))),
        weights_(n_),
        residuals_(n_),
        gradient_(groups.genes()) {
    for_each_part(gradient_.size(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t gene = begin; gene < end; ++gene) {
        const std::span<double> values = std::span(x_).subspan(gene * n_, n_);
        const Moments moments = moments_of(values);
        for (double& value : values) value = std::isnan(value) ? 0 : value - moments.mean;
        standardise(values);
      }
    });
    linearise();
    take_gradient();
  }

  [[nodiscard]] double greatest_gradient() const {
    return std::abs(std::ranges::max(gradient_, {}, [](double g) { return std::abs(g); }));
  }

  std::span<const Term> solve(double lambda) {
    admit_violators(gradient_, lambda, active_);
    do {
      constexpr int most_newton_steps = 100;
      for (int step = 0; step < most_newton_steps && descend(lambda); ++step) linearise();
      take_gradient();
    } while (admit_violators(gradient_, lambda, active_));
    std::erase_if(active_, [](const Term& term) { return term.coefficient == 0; });
    return active_;
  }

 private:
  [[nodiscard]] std::span<const double> row(std::size_t gene) const {
    return std::span(x_).subspan(gene * n_, n_);
  }

  /// The weights and residuals of the quadratic approximation here, each over n.
  void linearise() {
    constexpr double least_variance = 1e-5;
    for (std::size_t i = 0; i < n_; ++i) {
      const double p = 1 / (1 + std::exp(-eta_[i]));
      weights_[i] = std::max(p * (1 - p), least_variance) / static_cast<double>(n_);
      residuals_[i] = ((i < cases_ ? 1 : 0) - p) / static_cast<double>(n_);
    }
  }

  void take_gradient() {
    for_each_part(gradient_.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t gene = begin; gene < end; ++gene)
        gradient_[gene] = inner_product(row(gene), residuals_);
    });
  }

  /// One coordinate's exact step. Returns its size in the approximation's metric, squared.
  double step_along(std::span<const double> x, double curvature, double lambda, double& beta) {
    const double next =
        soft_threshold(inner_product(x, residuals_) + (curvature * beta), lambda) / curvature;
    const double step = next - std::exchange(beta, next);
    if (step == 0) return 0;
    for (std::size_t i = 0; i < n_; ++i) {
      eta_[i] += step * x[i];
      residuals_[i] -= step * weights_[i] * x[i];
    }
    return curvature * step * step;
  }

  /// Solves the approximation, and returns whether that moved anything.
  bool descend(double lambda) {
    constexpr double settled = 1e-15;
    const std::vector<double> ones(n_, 1);
    std::vector<double> squares(n_);
    std::vector<double> curvatures;
    for (const Term& term : active_) {
      std::ranges::transform(row(term.source), squares.begin(), [](double x) { return x * x; });
      curvatures.push_back(inner_product(squares, weights_));
    }
    const double total_weight = sum(weights_);
    int sweep = 0;
    for (double change = 1; sweep < most_sweeps && change > settled; ++sweep) {
      double intercept = 0;  // only its steps matter
      change = step_along(ones, total_weight, 0, intercept);
      for (std::size_t k = 0; k < active_.size(); ++k) {
        change = std::max(change, step_along(row(active_[k].source), curvatures[k], lambda,
                                             active_[k].coefficient));
      }
    }
    return sweep > 1;
  }

  std::size_t n_;
  std::size_t cases_;
  std::vector<double> x_;
  std::vector<double> eta_;
  std::vector<double> weights_;
  std::vector<double> residuals_;
  std::vector<double> gradient_;
  std::vector<Term> active_;
};

}  // namespace

Regressions neighbourhood_lasso(const Gram& gram, double lambda, Progress& progress) {
  std::vector<std::vector<Term>> rows(gram.genes);
  tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t target) {
    rows[target] = lasso_of_target(gram, target, lambda);
    progress.advance(1);
  });
  Regressions regressions;
  for (const std::vector<Term>& row : rows) {
    regressions.terms.insert(regressions.terms.end(), row.begin(), row.end());
    regressions.offsets.push_back(regressions.terms.size());
  }
  return regressions;
}

std::vector<RankedGene> logistic_lasso_ranking(const Groups& groups, std::size_t count,
                                               Progress& progress) {
  constexpr int penalties = 100;
  LogisticLasso lasso(groups);
  const double greatest = lasso.greatest_gradient();
  std::vector<RankedGene> ranking;
  for (int step = 1; step < penalties && ranking.size() < count; ++step) {
    const double lambda = greatest * std::pow(0.01, step / (penalties - 1.0));
    std::vector<Term> entering;
    std::ranges::copy_if(lasso.solve(lambda), std::back_inserter(entering), [&](const Term& term) {
      return std::ranges::find(ranking, term.source, &RankedGene::gene) == ranking.end();
    });
    std::ranges::sort(entering, {}, [](const Term& term) {
      return std::pair(-std::abs(term.coefficient), term.source);
    });
    for (const Term& term : entering) ranking.push_back({.gene = term.source, .value = lambda});
    progress.advance(0);  // a chance to be cancelled
  }
  ranking.resize(std::min(count, ranking.size()));
  return ranking;
}

}  // namespace binet
