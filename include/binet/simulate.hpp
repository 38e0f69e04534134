#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "binet/data.hpp"

namespace binet {

struct PairSimulation {
  std::size_t genes = 2000;  ///< on each side
  std::size_t samples = 60;
  std::size_t binets = 5;
  std::size_t binet_size = 12;  ///< genes on each side of a planted BiNet
  double correlation = 0.8;     ///< expected between any two genes of one
  std::uint64_t seed = 1;
};

struct PlantedBiNet {
  std::vector<std::uint32_t> tumor;  ///< rows, ascending
  std::vector<std::uint32_t> stroma;
};

struct SimulatedPair {
  Expression tumor;
  Expression stroma;
  std::vector<PlantedBiNet> truth;
};

/// Throws InputError if the options cannot be met.
void validate(const PairSimulation& options);

/// Independent normal genes on a log2 scale, among which each planted BiNet follows one factor.
SimulatedPair simulate_pair(const PairSimulation& options);

}  // namespace binet
