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

/// Fills in all that follows from each BiNet's rows.
void weigh_binets(const PreparedPair& pair, std::size_t min_genes, std::span<BiNet> binets);

/// Checks BCM's density guarantee. The weights come from the profiles alone, and so this also
/// checks the device that grew the BiNet. A breach throws std::logic_error.
void check_guarantee(const BiNet& binet, std::span<const double> factors);

/// Both of the above.
void describe_binets(const PreparedPair& pair, const MineOptions& options, std::span<BiNet> binets);

}  // namespace binet
