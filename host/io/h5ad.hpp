// AnnData's HDF5 files, from version 0.7 on.
#pragma once

#include "io/hdf5.hpp"
#include "io/matrix_text.hpp"

namespace binet {

bool is_h5ad(const Hdf5File& file);

/// X, dense or sparse, has a row for each sample. obs becomes the clinical table.
Expression read_h5ad(const Hdf5File& file, MatrixAllowance& allowance, Progress& progress);

}  // namespace binet
