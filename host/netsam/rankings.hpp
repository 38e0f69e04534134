// The paper's comparison of gene rankings: netSAM's, the t-test's and the lasso's.
#pragma once

#include <cstddef>
#include <vector>

#include "backend.hpp"
#include "binet/netsam.hpp"

namespace binet {

/// Whether the contrast measures each of its genes in the reference, whatever the letter case.
std::vector<bool> in_reference(const Contrast& contrast, const NetsamOptions& options);

/// The host memory that the comparison takes, beyond that of the networks.
std::size_t ranking_bytes(const Contrast& contrast, const NetsamOptions& options);

/// Adds the rankings to the network, and their overlaps with the reference if there is one.
void compare_rankings(const Contrast& contrast, const NetsamOptions& options, Backend& backend,
                      DifferentialNetwork& network, Progress& progress);

}  // namespace binet
