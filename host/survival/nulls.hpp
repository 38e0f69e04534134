// What chance would give: random gene sets, and shuffled outcomes.
#pragma once

#include "binet/survive.hpp"
#include "survival/sets.hpp"
#include "survival/split_runner.hpp"

namespace binet {

/// Sets each tested set's random_p, and the count of hits that random sets would have.
void compare_with_random_sets(const MatchedSets& matched, const SurviveOptions& options,
                              SplitRunner& runner, CohortScreen& screen);

/// The chance of at least the screen's count of hits, if its splits had nothing to do with outcome.
double count_p_value(std::span<const Exit> exits, const CohortScreen& screen,
                     const SurviveOptions& options, const Device& device, Progress& progress);

}  // namespace binet
