// What each command writes into its result folder, apart from run.json.
#pragma once

#include <filesystem>
#include <functional>

#include "binet/mine.hpp"
#include "binet/simulate.hpp"

namespace binet {

void write_mine_results(const std::filesystem::path& folder, const PreparedPair& pair,
                        const MineResult& result);

/// `compute` hands the matrix to the sink that it is given.
void write_correlation_results(const std::filesystem::path& folder, const PreparedPair& pair,
                               const std::function<void(const CorrelationSink&)>& compute);

void write_simulated_pair(const std::filesystem::path& folder, const SimulatedPair& pair);

}  // namespace binet
