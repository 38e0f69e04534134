#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "binet/data.hpp"

namespace binet {

/// Writes a row's centred values. It is called from several threads.
using CentredRow = std::function<void(std::size_t row, std::span<double> out)>;

/// Scales each row to unit norm, and rounds it. A row of zeros stays one.
Profiles make_profiles(std::size_t rows, std::size_t samples, const CentredRow& centred_row);

}  // namespace binet
