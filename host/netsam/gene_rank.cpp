#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "netsam/hubs.hpp"

namespace binet {

std::vector<double> gene_rank(std::span<const DifferentialEdge> edges,
                              std::span<const GeneTest> tests, std::span<const std::uint32_t> genes,
                              double damping) {
  const auto size = static_cast<int>(genes.size());
  Eigen::VectorXd changes(size);
  for (int i = 0; i < size; ++i) changes[i] = std::abs(tests[genes[i]].log2_fold_change);
  if (changes.maxCoeff() > 0) changes *= (1 - damping) / changes.maxCoeff();

  // With r = D y, the system is (D - d W) y, which is symmetric and positive definite.
  Eigen::VectorXd degrees = Eigen::VectorXd::Zero(size);
  std::vector<Eigen::Triplet<double>> cells;
  for (const DifferentialEdge& edge : edges) {
    ++degrees[edge.a];
    ++degrees[edge.b];
    cells.emplace_back(edge.b, edge.a, -damping);
  }
  degrees = degrees.cwiseMax(1);
  for (int i = 0; i < size; ++i) cells.emplace_back(i, i, degrees[i]);
  Eigen::SparseMatrix<double> lower(size, size);
  lower.setFromTriplets(cells.begin(), cells.end());

  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>> solver(lower);
  solver.setTolerance(1e-14).setMaxIterations(10'000);
  const Eigen::VectorXd ranks = degrees.cwiseProduct(solver.solve(changes).eval());
  if (solver.info() != Eigen::Success) throw std::logic_error("GeneRank did not converge");
  return {ranks.begin(), ranks.end()};
}

}  // namespace binet
