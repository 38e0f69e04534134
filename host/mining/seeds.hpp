// Finds the seeds, and the facts by which a user judges them.
#pragma once

#include <optional>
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

/// Runs the pass over all weights. Throws InputError if there are too many seeds.
Seeds find_seeds(const PreparedPair& pair, const MineOptions& options, const MiningBudget& budget,
                 PairKernels& kernels, Progress& progress);

}  // namespace binet
