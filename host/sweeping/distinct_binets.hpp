#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "binet/sweep.hpp"

namespace binet {

/// Most rules cut a trajectory at one of a few places, and so most of their BiNets are the same.
struct DistinctBiNets {
  /// Throws InputError if they outgrow `bytes`.
  DistinctBiNets(const PreparedPair& pair, const SweepResult& result, std::size_t min_genes,
                 std::size_t bytes);

  std::vector<BiNet> binets;  ///< weighed, and with their genes in rising order
  std::vector<std::vector<std::uint32_t>> of_rule;  ///< for each cut of each rule, its BiNet
  std::vector<std::vector<std::uint32_t>> sets;  ///< of the kept ones' genes; distinct and sorted
  std::vector<std::uint32_t> set_of;             ///< for each BiNet that is kept
};

}  // namespace binet
