// From a differential network and its shuffles to hubs and a signature.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "binet/netsam.hpp"
#include "netsam/rewiring.hpp"

namespace binet {

/// Solves (I - d W' D^-1) r = (1 - d) |e| / max |e|, where W is the adjacency of the edges, D holds
/// the degrees or else 1, and e is the log fold change of each of `genes`.
std::vector<double> gene_rank(std::span<const DifferentialEdge> edges,
                              std::span<const GeneTest> tests, std::span<const std::uint32_t> genes,
                              double damping);

/// Tests each gene's rewiring against its shuffles, and ranks the hubs.
DifferentialNetwork find_hubs(NetworkDifference observed, std::span<const Rewiring> shuffles,
                              std::span<const double> gene_ranks, const NetsamOptions& options);

}  // namespace binet
