#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "binet/simulate.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"
#include "simulate/draws.hpp"

namespace binet {
namespace {

enum Stream : std::uint8_t { factors, placement, levels, noise };

/// The planted rows of each tissue come from one shuffle, and its first rows serve BiNet 1.
Expression simulate_tissue(const PairSimulation& options, std::uint64_t side,
                           std::vector<std::uint32_t> PlantedBiNet::* rows_of,
                           std::vector<PlantedBiNet>& truth) {
  const auto stream = [&](Stream name) { return RandomStream(options.seed, (side << 8) | name); };
  const RandomStream shared_factors(options.seed, factors);

  const std::vector<std::uint32_t> order = shuffled(stream(placement), options.genes);
  for (std::size_t i = 0; i < options.binets * options.binet_size; ++i) {
    (truth[i / options.binet_size].*rows_of).push_back(order[i]);
  }
  for (PlantedBiNet& binet : truth) std::ranges::sort(binet.*rows_of);

  Expression expression;
  expression.rows = numbered("G", options.genes);
  expression.samples = numbered("P", options.samples);
  expression.values.resize(options.genes * options.samples);
  for_each_part(options.genes, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t binet = i / options.binet_size;
      const bool planted = binet < options.binets;
      // Regulated genes vary more, so that the variance filter spares them.
      const double spread = planted ? 1.5 : 1;
      const double level = 8 + normal(stream(levels), order[i]);
      const std::span<double> row = expression.row(order[i]);
      for (std::size_t sample = 0; sample < row.size(); ++sample) {
        double value = normal(stream(noise), order[i], sample);
        if (planted) {
          value = (std::sqrt(options.correlation) * normal(shared_factors, binet, sample)) +
                  (std::sqrt(1 - options.correlation) * value);
        }
        row[sample] = measured(level + (spread * value));
      }
    }
  });
  return expression;
}

}  // namespace

void validate(const PairSimulation& options) {
  require_count("--genes", options.genes, 1, max_rows);
  require_count("--samples", options.samples, min_samples, max_samples);
  require_count("--binet-size", options.binet_size, 1, max_rows);
  if (options.binets > options.genes / options.binet_size) {
    throw InputError(fmt::format("{} of {} a side do not fit in --genes {}",
                                 counted(options.binets, "BiNet"),
                                 counted(options.binet_size, "gene"), options.genes));
  }
  require_value(options.correlation >= 0 && options.correlation <= 1, "--correlation",
                options.correlation, "in [0, 1]");
}

SimulatedPair simulate_pair(const PairSimulation& options) {
  validate(options);
  SimulatedPair pair;
  pair.truth.resize(options.binets);
  pair.tumor = simulate_tissue(options, 1, &PlantedBiNet::tumor, pair.truth);
  pair.stroma = simulate_tissue(options, 2, &PlantedBiNet::stroma, pair.truth);
  pair.tumor.source = "simulated tumor";
  pair.stroma.source = "simulated stroma";
  return pair;
}

}  // namespace binet
