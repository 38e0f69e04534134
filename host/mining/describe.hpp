#pragma once

#include <span>

#include "binet/mine.hpp"

namespace binet {

/// Fills in all that follows from each BiNet's rows, and checks BCM's density guarantee.
/// It works from the profiles alone, and so also checks the device that grew them.
/// A breach throws std::logic_error.
void describe_binets(const PreparedPair& pair, const MineOptions& options, std::span<BiNet> binets);

}  // namespace binet
