// Boosting as the manual words it: on residuals, in doubles, with a new histogram for every pair.
#pragma once

#include <vector>

#include "binet/network.hpp"

namespace binet::test {

/// B[target][source]
std::vector<std::vector<double>> naive_boost(const Profiles& profiles, const BoostOptions& options);

/// Of a simulated network.
Profiles network_profiles(std::size_t genes, std::size_t samples, std::uint64_t seed);

}  // namespace binet::test
