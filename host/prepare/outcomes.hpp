#pragma once

#include <optional>
#include <vector>

#include "binet/cohort.hpp"

namespace binet {

/// For each row of the table, its outcome unless the time or the event is missing.
/// A negative time, or a coding of events that would need a guess, is an InputError.
std::vector<std::optional<Outcome>> read_outcomes(const Clinical& table,
                                                  const CohortOptions& options);

}  // namespace binet
