#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/cohort.hpp"

namespace binet {

/// In lower case, in byte order, and each once.
std::vector<std::string> distinct_genes(std::span<const std::string> genes);

/// The cohort's rows for those of the distinct genes that it measures, in rising order.
std::vector<std::uint32_t> measured_rows(const Cohort& cohort,
                                         std::span<const std::string> distinct);

}  // namespace binet
