// All that a report can show, as read from result folders.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "binet/merge.hpp"
#include "binet/sweep.hpp"
#include "io/run_record.hpp"
#include "io/stored_netsam.hpp"
#include "io/stored_networks.hpp"
#include "io/stored_survival.hpp"

namespace binet {

struct StoredMerge {
  StoredNetworks macros;
  std::vector<std::uint32_t> leaves;  ///< BiNet numbers
  std::vector<Join> joins;
  std::vector<std::uint32_t> nodes;                 ///< of each macro network
  std::vector<std::vector<std::uint32_t>> members;  ///< BiNet numbers
  std::vector<double> significant_shares;
};

struct ShownTerm {
  std::string set;
  std::string side;
  std::string library;
  std::string name;
  std::string label;  ///< the more telling of its name and its description
  double overlap = 0;
  double term_size = 0;
  double log10_p = 0;
  double log10_q = 0;
  std::vector<std::string> genes;
};

struct ShownConnector {
  std::string gene;
  std::vector<std::string> neighbours;
  double degree = 0;
  double log10_p = 0;
  double log10_q = 0;
};

struct ShownConnection {
  std::string set;
  std::vector<std::string> genes;
  std::vector<std::string> edges;  ///< pairs, end to end
  std::vector<ShownConnector> connectors;
};

/// What a cohort's tests of the BiNets come to; of all its sets, if there is no mining.
struct Tally {
  std::size_t tested = 0;
  std::size_t significant = 0;
  std::size_t discoveries = 0;
  std::size_t beyond_random = 0;  ///< discoveries with random_p < alpha too
  double expected = not_available;
  std::optional<std::size_t> best;  ///< a set
};

struct Contents {
  std::vector<std::pair<std::string, RunRecord>> records;  ///< by stage, in the order of a study
  std::optional<StoredNetworks> mined;
  std::optional<StoredSurvival> survival;
  std::optional<SweepResult> swept;
  std::optional<StoredMerge> merged;
  std::optional<StoredSurvival> connector_survival;
  std::optional<StoredNetsam> netsam;
  std::vector<ShownTerm> pathways;  ///< of each netSAM cohort's top genes
  std::vector<ShownTerm> terms;     ///< the best few of each set, side and library
  std::size_t all_terms = 0;
  bool terms_cut = false;  ///< so that a list may lack even its best
  std::vector<ShownConnection> connections;
  std::string chosen_in;

  std::map<std::size_t, std::size_t> set_of_binet;  ///< both by position
  std::vector<std::size_t> other_sets;              ///< tested, and no BiNets of this study
  std::vector<std::size_t> screened_sets;           ///< those that the tallies count
  std::vector<Tally> tallies;

  /// Null if there is no such stage.
  [[nodiscard]] const RunRecord* record(std::string_view stage) const;
};

Contents read_contents(const std::filesystem::path& folder);

}  // namespace binet
