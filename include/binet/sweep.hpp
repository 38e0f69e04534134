#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binet/mine.hpp"
#include "binet/survive.hpp"

namespace binet {

/// The lists may come in any order, and with repeats.
struct SweepOptions {
  std::vector<double> c = {36};
  std::vector<double> tau = {2};
  std::vector<double> beta = {0.7};
  MineOptions mine;        ///< apart from those three and min_weight
  SurviveOptions survive;  ///< its restarts, min_group, alpha and seed
};

/// The rows that join a seed, in order.
struct Trajectory {
  std::vector<std::uint32_t> tumor;
  std::vector<std::uint32_t> stroma;
  std::int64_t seed_weight = 0;  ///< exact: the correlation times 2^48
};

/// A BiNet, as the first rows of a trajectory.
struct Cut {
  std::uint32_t trajectory = 0;
  std::uint32_t tumor = 0;
  std::uint32_t stroma = 0;
};

/// One C and tau, at the lowest beta. A higher beta has the first of its BiNets.
struct SweptRule {
  std::vector<Cut> cuts;
  std::vector<double> shuffled_weights;  ///< of the seeds of all shuffles' kept BiNets, falling
  ShuffleReport shuffles;
};

/// Sizes and densities are those of the kept BiNets.
struct SweepCell {
  double c = 0;
  double tau = 0;
  double beta = 0;
  std::size_t rule = 0;
  SeedReport seeds;  ///< without the strongest edges
  std::size_t binets = 0;
  std::size_t kept = 0;
  double median_size = not_available;  ///< in distinct genes
  double median_density = not_available;
  std::size_t genes_covered = 0;
  double bound = not_available;  ///< on density over seed weight, by the paper's Theorem 1
  double exact_bound = 0;        ///< the same, from the exact product
  double stability = not_available;
  double fdr = not_available;
  double significant = not_available;  ///< kept BiNets with p < alpha in some cohort
  double discoveries = not_available;  ///< and with q < alpha, among this cell's
};

struct SweepResult {
  std::vector<SweepCell> cells;  ///< by C, then tau, then beta
  std::vector<SweptRule> rules;
  std::vector<Trajectory> trajectories;
  std::size_t distinct_sets = 0;  ///< of genes, among all kept BiNets

  /// Of the cells whose fdr is not known to be over 5%; null if none has a stability.
  [[nodiscard]] const SweepCell* most_stable() const;
};

/// Throws InputError if the options make no sense for any data.
void validate(const SweepOptions& options);

/// Mines every cell of the grid from one pass over the weights. With cohorts, each distinct gene
/// set is tested once in each.
SweepResult sweep(const PreparedPair& pair, std::span<const Cohort> cohorts,
                  const SweepOptions& options, const Device& device, Progress& progress);

/// What mine() gives for a cell, without the strongest edges and the hint. `options` are the
/// sweep's.
MineResult mined_cell(const PreparedPair& pair, const SweepResult& result, std::size_t cell,
                      MineOptions options);

}  // namespace binet
