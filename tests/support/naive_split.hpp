// The split as its definition reads: every restart on its own, with distances summed and medians
// sorted afresh. It shares only the random starts with the engine.
#pragma once

#include <cstdint>
#include <vector>

#include "backend.hpp"
#include "binet/cohort.hpp"

namespace binet::test {

/// Owns the arrays of a CohortView.
struct RankedCohort {
  RankedCohort(const Expression& values, std::vector<Outcome> patients);

  [[nodiscard]] CohortView view() const;

  std::vector<Outcome> outcomes;
  std::vector<double> heights;
  std::vector<std::uint32_t> order;
  std::vector<Exit> exits;
};

struct NaiveSplit {
  Split split;
  int most_assignments = 0;
};

NaiveSplit naive_split(const RankedCohort& cohort, const SplitTest& test, const SplitRule& rule);

}  // namespace binet::test
