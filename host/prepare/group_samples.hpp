#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "binet/netsam.hpp"

namespace binet {

/// Sets the groups' sizes and twins, and returns the columns of the cases and then the controls.
/// A second matrix's columns count on from the first's. Samples left out are named in a note and in
/// `dropped`. Throws InputError if a group is too small, or a sample is in both.
std::vector<std::size_t> choose_groups(std::span<const Expression> matrices,
                                       const ContrastOptions& options, Groups& groups,
                                       std::vector<Dropped>& dropped, Progress& progress);

}  // namespace binet
