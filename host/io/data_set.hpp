// The file that `binet import` writes: a matrix as it was read, with its genes and clinical table.
#pragma once

#include <filesystem>

#include "binet/data.hpp"
#include "io/matrix_text.hpp"

namespace binet {

void write_data_set(const std::filesystem::path& path, const Expression& expression);
Expression read_data_set(const std::filesystem::path& path, MatrixAllowance& allowance);

/// Whether binet wrote the file as a data set.
bool is_data_set(const std::filesystem::path& path);

}  // namespace binet
