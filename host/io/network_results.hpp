// What `network`, `evaluate` and `simulate network` write, apart from run.json.
#pragma once

#include <filesystem>

#include "binet/network.hpp"
#include "binet/simulate.hpp"

namespace binet {

void write_network_results(const std::filesystem::path& folder, const NetworkInput& input,
                           const NetworkOptions& options, const Network& network);

void write_accuracy(const std::filesystem::path& folder, const Accuracy& accuracy);

void write_simulated_network(const std::filesystem::path& folder, const SimulatedNetwork& network);

}  // namespace binet
