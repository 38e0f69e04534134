// The result folder of `sweep`, apart from run.json.
#pragma once

#include <filesystem>

#include "binet/sweep.hpp"

namespace binet {

void write_sweep_results(const std::filesystem::path& folder, const PreparedPair& pair,
                         const SweepResult& result);

/// The cells, and each rule's shuffles. Throws InputError if the folder is not a result of `sweep`.
SweepResult read_sweep_grid(const std::filesystem::path& folder);

/// Adds to `result` all else that mined_cell() needs, and returns the pair as far as that needs it.
PreparedPair read_sweep_binets(const std::filesystem::path& folder, SweepResult& result);

}  // namespace binet
