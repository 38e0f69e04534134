#pragma once

#include "binet/data.hpp"
#include "binet/progress.hpp"
#include "io/input_stream.hpp"
#include "io/matrix_text.hpp"

namespace binet {

/// Reads a matrix in any format that binet knows, by its content and not by its name.
/// `transpose` says that delimited text has its samples in rows. Other formats fix their own axes.
Expression read_matrix(InputStream& stream, bool transpose, MatrixAllowance& allowance,
                       Progress& progress);

}  // namespace binet
