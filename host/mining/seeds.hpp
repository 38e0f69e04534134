// Finds the seeds, and the facts by which a user judges them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backend.hpp"
#include "binet/mine.hpp"
#include "mining/budget.hpp"

namespace binet {

struct Seeds {
  std::vector<Edge> edges;  ///< in the order of growth
  SeedReport report;
  std::optional<MinWeightHint> hint;  ///< for use if they give no kept BiNet
};

/// The report of those of the `edges` that reach a weight, without the strongest ones.
SeedReport count_seeds(const PreparedPair& pair, std::span<const Edge> edges, Weight threshold);

/// Runs the pass over all weights. Throws InputError if there are too many seeds.
Seeds find_seeds(const PreparedPair& pair, const MineOptions& options, const MiningBudget& budget,
                 PairKernels& kernels, Progress& progress);

}  // namespace binet
