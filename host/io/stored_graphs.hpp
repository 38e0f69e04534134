// Stored results as graphs.
#pragma once

#include <cstddef>
#include <optional>

#include "io/graph_files.hpp"
#include "io/stored_networks.hpp"

namespace binet {

/// A gene on both sides is two nodes, tumor:ID and stroma:ID.
Graph graph_of(const StoredNetworks& stored, std::size_t index, std::optional<double> min_weight);

}  // namespace binet
