#pragma once

#include <cstddef>

namespace binet {

inline constexpr std::size_t max_rows = 1'000'000;
inline constexpr std::size_t max_samples = 100'000;
inline constexpr std::size_t min_samples = 4;
inline constexpr std::size_t max_id_bytes = 1'000;

/// Of any text file, blank lines included.
inline constexpr std::size_t max_lines = 20'000'000;
inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20;
/// Text, once inflated. A matrix may have max_value_bytes more for each of its values.
inline constexpr std::size_t max_text_bytes = std::size_t{1} << 30;
inline constexpr std::size_t max_value_bytes = 64;
/// Rows times columns of a clinical table.
inline constexpr std::size_t max_table_cells = 50'000'000;

/// Lines of a file of gene sets.
inline constexpr std::size_t max_sets = 1'000'000;

/// Measured genes of a set in a survival test. Up to here its distances fit 31 bits.
inline constexpr std::size_t max_set_genes = 16'000;

/// Rows on one side of a BiNet. Up to here a row's summed weight fits 63 bits.
inline constexpr int max_binet_side = 32'000;

}  // namespace binet
