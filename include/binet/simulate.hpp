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

struct NetworkSimulation {
  std::size_t genes = 200;
  std::size_t samples = 100;  ///< with two groups, the cases
  std::size_t edges = 0;      ///< 0 for 2.5 to a gene
  double variation = 0.15;    ///< of each gene's own, on its range of 0 to 1; its targets see it
  double noise = 0.5;         ///< of measurement, in standard deviations of each gene's signal
  /// A second group comes with controls, or with hubs; then 0 means as many as cases.
  std::size_t controls = 0;
  std::size_t hubs = 0;  ///< that gain targets in the cases
  std::size_t hub_targets = 10;
  double correlation = 0.7;   ///< of a hub with each of those
  double differential = 0.5;  ///< the share of genes that shift; hubs and targets always do
  double shift = 2;           ///< up or down in the cases, in log2 units
  std::uint64_t seed = 1;

  [[nodiscard]] std::size_t control_count() const {
    return controls == 0 && hubs > 0 ? samples : controls;
  }
};

/// Rows of the matrix.
struct Regulation {
  std::uint32_t regulator;
  std::uint32_t target;
  int sign;  ///< -1 for a repressor
};

struct SimulatedNetwork {
  /// With two groups, its clinical table has `group` (case or control) and `case` (1 or 0).
  Expression expression;
  std::vector<Regulation> truth;    ///< the network of all samples
  std::vector<Regulation> rewired;  ///< in the cases only, hub by hub
};

/// Throws InputError if the options cannot be met.
void validate(const NetworkSimulation& options);

/// Steady states of Hill kinetics on a network grown by preferential attachment, on a log2 scale.
SimulatedNetwork simulate_network(const NetworkSimulation& options);

}  // namespace binet
