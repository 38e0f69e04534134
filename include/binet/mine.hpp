#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "binet/data.hpp"
#include "binet/device.hpp"
#include "binet/progress.hpp"

namespace binet {

struct MineOptions {
  double c = 36;
  double tau = 2;
  double beta = 0.7;                 ///< seeds reach this share of the greatest weight
  std::optional<double> min_weight;  ///< seeds reach this weight; replaces beta
  std::size_t min_genes = 10;        ///< a BiNet with this many distinct genes is kept
  std::size_t max_seeds = 10'000'000;
  std::size_t shuffles = 0;  ///< of the pairing, for false discovery rates
  std::uint64_t seed = 1;
  std::size_t memory = std::size_t{4} << 30;  ///< bytes of host memory, the pair's included
};

struct BiNet {
  std::vector<std::uint32_t> tumor;  ///< rows, in joining order
  std::vector<std::uint32_t> stroma;
  std::vector<std::uint32_t> genes;  ///< distinct, tumor first; indices into PreparedPair::genes
  double seed_weight = 0;
  double density = 0;
  std::uint32_t top_sample = 0;  ///< the patient who supplies most of the weight
  double top_sample_share = 0;
  bool kept = false;
  double fdr = not_available;  ///< of a kept BiNet, with shuffles
};

struct WeightedEdge {
  std::uint32_t tumor = 0;
  std::uint32_t stroma = 0;
  double weight = 0;
};

/// What a user needs to judge whether the seeds mean anything.
struct SeedReport {
  std::optional<double> threshold;  ///< none if no weight is positive
  std::size_t seeds = 0;
  std::size_t same_gene_seeds = 0;  ///< seeds that join a gene to itself in the other tissue
  double chance_seeds = 0;          ///< expected if the rows were independent
  std::vector<WeightedEdge> strongest;
};

struct MinWeightHint {
  double min_weight = 0;
  double chance_seeds = 0;
};

/// The kept BiNets whose seeds reach a weight.
struct ShuffleCount {
  double beta = 0;
  double weight = 0;
  std::size_t observed = 0;
  double shuffled = 0;         ///< the mean of a shuffle
  double fdr = not_available;  ///< their ratio, and at most 1
};

struct ShuffleReport {
  /// At the run's own threshold, and then at each higher thousandth of beta. None without shuffles.
  std::vector<ShuffleCount> counts;

  /// Of those at which the rate is at most `fdr`; NaN if there is none.
  [[nodiscard]] double lowest_beta(double fdr) const;
};

struct MineResult {
  std::vector<BiNet> binets;  ///< in order of discovery
  SeedReport seeds;
  std::optional<MinWeightHint> hint;  ///< a threshold to try, when nothing is kept
  ShuffleReport shuffles = {};
};

/// Throws InputError if the options make no sense for any data.
void validate(const MineOptions& options);

/// Grows a BiNet from each seed that no earlier BiNet covers (BCM).
MineResult mine(const PreparedPair& pair, const MineOptions& options, const Device& device,
                Progress& progress);

/// Receives whole tumor rows of the correlation matrix, from `first_row` on, row by row.
using CorrelationSink = std::function<void(std::size_t first_row, std::span<const float> values)>;

/// Hands the tumor x stroma correlation matrix to `sink`, in order, within `memory` bytes.
void correlate(const PreparedPair& pair, std::size_t memory, const Device& device,
               const CorrelationSink& sink, Progress& progress);

}  // namespace binet
