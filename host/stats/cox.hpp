// Cox regression with Efron's ties, for the effect of belonging to a group.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/log_rank.hpp"

namespace binet {

struct CoxFit {
  enum class State : std::uint8_t {
    converged,
    diverged,  ///< the log hazard ratio grows without bound, in the direction of its sign
    singular,  ///< the data do not determine it
  };

  State state = State::singular;
  double log_hazard_ratio = 0;
  double standard_error = 0;
  double likelihood_ratio = 0;  ///< chi-square of the whole model against none
};

/// `in_group` is 0 or 1 for each patient, and `terms` are further covariates. An exit may repeat.
CoxFit fit_cox(std::span<const Exit> exits, std::span<const std::uint8_t> in_group,
               std::span<const std::vector<double>> terms = {});

}  // namespace binet
