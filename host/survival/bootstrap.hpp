#pragma once

#include "binet/survive.hpp"
#include "survival/sets.hpp"
#include "survival/split_runner.hpp"

namespace binet {

/// Resamples the patients of each test with p < alpha, splits and tests again, and sets its
/// Stability.
void bootstrap_hits(const Cohort& cohort, const MatchedSets& matched, const SurviveOptions& options,
                    SplitRunner& runner, CohortScreen& screen);

/// As many draws as there are patients, with replacement.
Resample resample_patients(const RandomStream& random, std::uint64_t replicate,
                           std::uint32_t patients);

}  // namespace binet
