// The paper's lasso baselines, by coordinate descent on an active set. Penalties are on glmnet's
// scale, for standardised genes.
#pragma once

#include <cstddef>
#include <vector>

#include "backend.hpp"
#include "binet/netsam.hpp"
#include "netsam/regressions.hpp"

namespace binet {

/// For each gene i, minimises |x_i - X beta|^2 / 2 + lambda |beta|_1 over the other genes.
/// It advances `progress` by one for each.
Regressions neighbourhood_lasso(const Gram& gram, double lambda, Progress& progress);

/// The first `count` genes to enter the L1-penalised logistic regression of the group on all genes,
/// as the penalty falls in 100 geometric steps to a hundredth of where the first one enters.
/// Genes of one step rank by their coefficients' size. A gap counts as the gene's mean.
std::vector<RankedGene> logistic_lasso_ranking(const Groups& groups, std::size_t count,
                                               Progress& progress);

}  // namespace binet
