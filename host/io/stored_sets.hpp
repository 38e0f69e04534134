// The gene sets of result folders, and what is known of where they came from.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "binet/cohort.hpp"

namespace binet {

struct SetSource {
  SetCollection whole;
  /// For BiNets and macro networks, for enrichment: the same sets, by tumor and by stroma side.
  std::vector<SetCollection> sides;
  /// For netSAM, for enrichment: the genes that a report draws, named for their cohort.
  std::optional<GeneSet> drawn = {};
  std::string chosen_in;  ///< the cohort whose outcomes chose them, if any
};

/// The sets of a folder, with the genes that entered its analysis as their universe. Throws
/// InputError if it is not a kind of result that has sets.
std::vector<SetSource> read_stored_sets(const std::filesystem::path& folder, bool for_enrichment);

}  // namespace binet
