// The files of the Gene Expression Omnibus: series matrices, and SOFT for data sets and platforms.
#pragma once

#include <string_view>

#include "io/layout.hpp"
#include "io/matrix_text.hpp"

namespace binet {

bool is_geo(std::string_view start);

/// A series matrix or a GDS. What its head says of the samples becomes the clinical table.
Expression read_geo_matrix(LineReader& lines, MatrixAllowance& allowance, Progress& progress);

/// That clinical table alone, which a series with no values has too.
Clinical read_geo_samples(LineReader& lines);

/// Where the table of a platform or a GDS stands in the whole `text` of its file.
Layout find_geo_table(std::string_view source, std::string_view text);

}  // namespace binet
