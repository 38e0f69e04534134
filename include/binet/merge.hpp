#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binet/mine.hpp"

namespace binet {

struct MergeOptions {
  double density = 0.3;                       ///< merging stops at a union less dense than this
  std::size_t memory = std::size_t{4} << 30;  ///< bytes of host memory, beside the inputs
};

/// A step of the dendrogram. Nodes are the BiNets by position, and then the joins in order.
struct Join {
  std::uint32_t left = 0;  ///< the one with the lowest member
  std::uint32_t right = 0;
  double density = 0;
};

/// Its rows are in rising order, and it has no seed.
struct MacroNetwork : BiNet {
  std::vector<std::uint32_t> members;  ///< positions among the merged BiNets, rising
  std::uint32_t node = 0;              ///< in the dendrogram
};

struct MergeResult {
  std::vector<MacroNetwork> macros;  ///< by lowest member
  std::vector<Join> joins;           ///< up to one root
};

/// Throws InputError if the options make no sense for any data.
void validate(const MergeOptions& options);

/// Unites, again and again, the two networks whose union is densest (SINGLEMERGE). The macro
/// networks are the state at the first refusal. Ties go to the earlier BiNets.
MergeResult merge(const PreparedPair& pair, std::span<const BiNet> binets,
                  const MergeOptions& options, Progress& progress);

}  // namespace binet
