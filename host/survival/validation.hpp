#pragma once

#include <span>
#include <vector>

#include "binet/survive.hpp"
#include "survival/sets.hpp"

namespace binet {

/// Throws InputError if the two have a patient in common.
void require_other_patients(const Cohort& training, const Cohort& other);

/// Freezes each split of the training cohort as two centres, and scores the other cohort by them.
std::vector<Validation> validate_splits(std::span<const NamedSet> sets, const Cohort& training,
                                        std::span<const SurvivalTest> splits, const Cohort& other,
                                        const SurviveOptions& options, Progress& progress);

}  // namespace binet
