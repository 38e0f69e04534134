// GCT 1.2 and 1.3, as GenePattern, GSEA, GTEx and the Connectivity Map write them.
#pragma once

#include <string_view>

#include "io/matrix_text.hpp"

namespace binet {

bool is_gct(std::string_view start);

/// The metadata of the columns becomes the clinical table.
Expression read_gct(LineReader& lines, MatrixAllowance& allowance, Progress& progress);

}  // namespace binet
