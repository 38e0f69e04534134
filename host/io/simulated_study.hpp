#pragma once

#include <filesystem>

#include "binet/study_simulation.hpp"

namespace binet {

/// Writes its data, its planted BiNets, and demo.toml, which runs them.
void write_simulated_study(const std::filesystem::path& folder, const SimulatedStudy& study);

}  // namespace binet
