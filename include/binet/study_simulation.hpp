#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "binet/connect.hpp"
#include "binet/simulate.hpp"

namespace binet {

/// All the inputs of a study, which agree on a planted truth.
struct SimulatedStudy {
  SimulatedPair pair;
  std::size_t prognostic = 0;       ///< so many of the first planted BiNets predict outcome
  std::vector<Expression> cohorts;  ///< with the clinical columns time and event
  GeneSet signature;                ///< it predicts outcome, and is no BiNet
  /// Term i holds most of planted BiNet i. The others are random.
  std::vector<GeneSet> library;
  std::vector<Interaction> interactions;
  /// Cases and controls in two cohorts: the clinical columns are case and site.
  Expression contrast;
  std::vector<std::string> hubs;
  std::vector<std::string> hub_targets;  ///< which are rewired too
  std::string connector;                 ///< it touches the prognostic BiNets, and little else
};

/// The genes of a planted BiNet, each once.
std::vector<std::string> planted_genes(const SimulatedPair& pair, std::size_t binet);

SimulatedStudy simulate_study(std::uint64_t seed);

}  // namespace binet
