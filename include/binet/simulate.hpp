#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "binet/cohort.hpp"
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

struct CohortSimulation {
  std::size_t genes = 2000;
  std::size_t samples = 300;
  std::size_t planted_sets = 3;
  std::size_t null_sets = 50;
  std::size_t set_size = 20;
  double shift = 1.5;       ///< of a planted set's genes in its subtype, in standard deviations
  double hazard_ratio = 3;  ///< of each subtype
  double censoring = 0.4;   ///< the expected share of patients
  std::uint64_t seed = 1;
};

struct SimulatedCohort {
  /// Its clinical table has time, event, and for each planted set a column that marks its subtype.
  Expression expression;
  std::vector<GeneSet> sets;  ///< the planted ones first; no two share a gene
};

/// Throws InputError if the options cannot be met.
void validate(const CohortSimulation& options);

/// Independent normal genes on a log2 scale. Each planted set is raised in a random half of the
/// patients, whose hazard is higher.
SimulatedCohort simulate_cohort(const CohortSimulation& options);

}  // namespace binet
