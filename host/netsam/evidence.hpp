// An edge score that weighs a source against its rivals, where boosting must take just one.
//
// Each target is a sum of a few effects, and each effect comes from one of the target's candidates:
// the sources that boosting tried, filled up with its best correlated genes. Given the other
// effects, candidate j has the weight
//
//     (1 - partial r_j^2)^(-m) * (the other targets that j is expected to drive + a constant),
//
// with m about a quarter of the samples. The second factor is preferential attachment, and lets a
// hub win over its other targets. A pair's score is the chance of each direction, plus a little
// for how far its correlation stands out among each gene's.
#pragma once

#include <cstddef>
#include <span>

#include "backend.hpp"
#include "binet/network.hpp"
#include "netsam/regressions.hpp"

namespace binet {

/// Replaces each row by the normal quantiles of its mid-ranks, which undoes saturating responses.
Profiles normal_scores(const Profiles& profiles);

/// The host memory that score_by_evidence() takes.
std::size_t evidence_bytes(std::size_t genes);

/// Sets the pairs' scores. `gram` is of normal scores.
void score_by_evidence(const Gram& gram, std::size_t samples, const Regressions& boosted,
                       std::span<GenePair> pairs);

}  // namespace binet
