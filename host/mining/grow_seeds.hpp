// Grows seeds under one rule or under many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "backend.hpp"
#include "binet/mine.hpp"
#include "binet/sweep.hpp"

namespace binet {

struct Growth {
  std::vector<Trajectory> trajectories;  ///< each as far as some rule takes it
  std::vector<std::vector<Cut>> cuts;    ///< each rule's BiNets, in order of discovery
};

/// The order in which rows join depends on the seed alone, and a rule only decides where it stops.
/// So each seed grows at most once. Throws InputError if the result outgrows `bytes`.
Growth grow_seeds(const Profiles& tumor, const Profiles& stroma, std::span<const Edge> seeds,
                  std::span<const GrowthRule> rules, PairKernels& kernels, std::size_t bytes,
                  Progress& progress);

/// With their rows only.
std::vector<BiNet> binets_of(std::span<const Trajectory> trajectories, std::span<const Cut> cuts);

}  // namespace binet
