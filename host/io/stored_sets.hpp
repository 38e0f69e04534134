// The gene sets of result folders, and what is known of where they came from.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "binet/cohort.hpp"

namespace binet {

struct SetSource {
  SetCollection whole;
  /// For BiNets and macro networks, if asked for: the same sets, by tumor and by stroma side.
  std::vector<SetCollection> sides;
  std::string chosen_in;  ///< the cohort whose outcomes chose them, if any
};

/// The sets of a folder, with the genes that entered its analysis as their universe. Throws
/// InputError if it is not a kind of result that has sets.
std::vector<SetSource> read_stored_sets(const std::filesystem::path& folder, bool with_sides);

}  // namespace binet
