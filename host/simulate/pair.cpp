#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "binet/simulate.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

enum Stream : std::uint8_t { factors, placement, levels, noise };

/// prefix001, prefix002, ...: byte order is number order.
std::vector<std::string> numbered(std::string_view prefix, std::size_t count) {
  const std::size_t digits = std::to_string(count).size();
  std::vector<std::string> ids;
  for (std::size_t i = 1; i <= count; ++i)
    ids.push_back(fmt::format("{}{:0{}}", prefix, i, digits));
  return ids;
}

/// The planted rows of each tissue come from one shuffle, and its first rows serve BiNet 1.
Expression simulate_tissue(const PairSimulation& options, std::uint64_t side,
                           std::vector<std::uint32_t> PlantedBiNet::* rows_of,
                           std::vector<PlantedBiNet>& truth) {
  const auto stream = [&](Stream name) { return RandomStream(options.seed, (side << 8) | name); };
  const RandomStream shared_factors(options.seed, factors);

  std::vector<std::uint64_t> keys(options.genes);
  for (std::size_t row = 0; row < keys.size(); ++row) keys[row] = stream(placement).bits(row);
  std::vector<std::uint32_t> order(options.genes);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return keys[row]; });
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
      const double level = 8 + stream(levels).normal(order[i]);
      const std::span<double> row = expression.row(order[i]);
      for (std::size_t sample = 0; sample < row.size(); ++sample) {
        double value = stream(noise).normal(order[i], sample);
        if (planted) {
          value = (std::sqrt(options.correlation) * shared_factors.normal(binet, sample)) +
                  (std::sqrt(1 - options.correlation) * value);
        }
        row[sample] = std::round((level + (spread * value)) * 1e4) / 1e4;
      }
    }
  });
  return expression;
}

void check_range(std::string_view option, std::size_t value, std::size_t least, std::size_t most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} is {}, but must be from {} to {}", option, grouped(value), least,
                               grouped(most)));
}

}  // namespace

void validate(const PairSimulation& options) {
  check_range("--genes", options.genes, 1, max_rows);
  check_range("--samples", options.samples, min_samples, max_samples);
  check_range("--binet-size", options.binet_size, 1, max_rows);
  if (options.binets > options.genes / options.binet_size) {
    throw InputError(fmt::format("{} of {} a side do not fit in --genes {}",
                                 counted(options.binets, "BiNet"),
                                 counted(options.binet_size, "gene"), options.genes));
  }
  if (options.correlation >= 0 && options.correlation <= 1) return;
  throw InputError(fmt::format("--correlation is {}, but must be in [0, 1]", options.correlation));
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
