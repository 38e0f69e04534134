// What `merge` writes into its result folder, apart from run.json.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "binet/merge.hpp"

namespace binet {

/// The BiNets that were merged, by position.
struct MergedBiNets {
  std::vector<std::uint32_t> numbers;     ///< as in binets.tsv
  std::vector<std::uint8_t> significant;  ///< none without survival results
  std::string chosen_in;                  ///< the cohorts whose outcomes selected them, if any
};

void write_merge_results(const std::filesystem::path& folder, const PreparedPair& pair,
                         const MergedBiNets& merged, const MergeResult& result);

/// Of each node: 0 for a BiNet, and for a join 1 - density, raised to its children's if need be.
std::vector<double> node_heights(std::size_t binets, const std::vector<Join>& joins);

}  // namespace binet
