// What mining finds when each tumor is paired with a stranger's stroma.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "binet/mine.hpp"
#include "common/growth.hpp"

namespace binet {

/// For each rule, the seed weights of the kept BiNets of all options.shuffles shuffles, falling.
/// They are mined at the absolute weight `threshold`, within options.memory.
std::vector<std::vector<double>> shuffled_seed_weights(const PreparedPair& pair,
                                                       const MineOptions& options,
                                                       std::span<const GrowthRule> rules,
                                                       double threshold, const Device& device,
                                                       Progress& progress);

/// Without its beta.
ShuffleCount count_shuffled(std::size_t observed, std::span<const double> shuffled_weights,
                            std::size_t shuffles, double weight);

/// The counts from the run's own threshold up. Both lists of seed weights fall.
ShuffleReport report_shuffles(std::span<const double> kept,
                              std::span<const double> shuffled_weights, const MineOptions& options,
                              double threshold, double strongest);

/// Sets each kept BiNet's fdr, and returns that report.
/// `binets` are by falling seed weight, and the first has the greatest weight of all.
ShuffleReport judge_by_shuffles(std::span<BiNet> binets, std::span<const double> shuffled_weights,
                                const MineOptions& options, double threshold);

}  // namespace binet
