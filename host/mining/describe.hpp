#pragma once

#include <span>
#include <vector>

#include "binet/mine.hpp"
#include "common/growth.hpp"

namespace binet {

/// P(s) = the product over i = 1..s-1 of (i + alpha(i)) / (i + 1), for each s up to `largest`.
std::vector<double> guarantee_factors(const GrowthRule& rule, std::size_t largest);

/// Sets a network's distinct genes from its rows. `listed` has a zero for each of the pair's genes,
/// before and after.
void list_genes(const PreparedPair& pair, BiNet& network, std::span<std::uint8_t> listed);

/// Fills in all that follows from each BiNet's rows, and checks BCM's density guarantee.
/// It works from the profiles alone, and so also checks the device that grew them.
/// A breach throws std::logic_error.
void describe_binets(const PreparedPair& pair, const MineOptions& options, std::span<BiNet> binets);

}  // namespace binet
