// Stored results as graphs.
#pragma once

#include <cstddef>
#include <optional>

#include "io/graph_files.hpp"
#include "io/stored_netsam.hpp"
#include "io/stored_networks.hpp"

namespace binet {

/// A gene on both sides is two nodes, tumor:ID and stroma:ID.
Graph graph_of(const StoredNetworks& stored, std::size_t index, std::optional<double> min_weight);

/// A cohort's differential network. An edge's weight is its score in the cases less that in the
/// controls, and `min_weight` goes by its size.
Graph graph_of(const StoredContrast& cohort, std::optional<double> min_weight);

/// The edges in a result of `network`.
Graph read_learned_graph(const std::filesystem::path& folder, std::optional<double> min_weight);

}  // namespace binet
