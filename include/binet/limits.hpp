#pragma once

#include <cstddef>

namespace binet {

inline constexpr std::size_t max_rows = 1'000'000;
inline constexpr std::size_t max_samples = 100'000;
inline constexpr std::size_t min_samples = 4;
inline constexpr std::size_t max_id_bytes = 1'000;

/// Lines of a file of gene sets.
inline constexpr std::size_t max_sets = 1'000'000;

/// Measured genes of a set in a survival test. Up to here its distances fit 31 bits.
inline constexpr std::size_t max_set_genes = 16'000;

/// Rows on one side of a BiNet. Up to here a row's summed weight fits 63 bits.
inline constexpr int max_binet_side = 32'000;

}  // namespace binet
