// The scale-free prior: how well the genes' weighted degrees would follow a power law after a pick.
#pragma once

#include <span>

#include "common/boost.hpp"

namespace binet {

/// C2 = 1 for every pick.
void set_flat_prior(PriorTable& prior, std::span<Standing> standings);

/// A pick with coefficient b adds step_size * |b| to its source's degree.
void set_scale_free_prior(std::span<const double> degrees, double step_size, PriorTable& prior,
                          std::span<Standing> standings);

}  // namespace binet
