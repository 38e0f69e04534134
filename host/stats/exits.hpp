#pragma once

#include <span>
#include <vector>

#include "binet/cohort.hpp"
#include "common/log_rank.hpp"

namespace binet {

/// By falling time; equal times keep the patients' order.
std::vector<Exit> exits_of(std::span<const Outcome> outcomes);

/// Harrell's C: of the pairs in which one is known to have had the earlier event, the share in
/// which that one has the higher risk. Equal risks count half. NaN if there is no such pair.
double concordance(std::span<const Exit> exits, std::span<const double> risks);

}  // namespace binet
