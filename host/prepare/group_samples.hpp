#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "binet/netsam.hpp"

namespace binet {

/// The columns of the samples for which `subset` holds, by id. The others are named in a note and
/// in `dropped`.
std::vector<std::size_t> choose_subset(const Expression& matrix, const std::string& label,
                                       const std::string& subset, std::vector<Dropped>& dropped,
                                       Progress& progress);

/// Sets the groups' sizes and twins, and returns the columns of the cases and then the controls.
/// A second matrix's columns count on from the first's. Samples left out are named in a note and in
/// `dropped`. Throws InputError if a group is too small, or a sample is in both.
std::vector<std::size_t> choose_groups(std::span<const Expression> matrices,
                                       const ContrastOptions& options, Groups& groups,
                                       std::vector<Dropped>& dropped, Progress& progress);

}  // namespace binet
