// What the survival commands write into their result folders, apart from run.json.
#pragma once

#include <filesystem>
#include <span>

#include "binet/simulate.hpp"
#include "binet/survive.hpp"

namespace binet {

void write_survival_results(const std::filesystem::path& folder, std::span<const Cohort> cohorts,
                            const SurviveOptions& options, const SurviveResult& result,
                            bool with_groups);

void write_simulated_cohort(const std::filesystem::path& folder, const CohortSimulation& options,
                            const SimulatedCohort& cohort);

}  // namespace binet
