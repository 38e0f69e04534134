// The order of rows on which every tie is decided. It owes nothing to the order of a file.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"

namespace binet {

/// Throws InputError unless the matrix is whole, within the limits, and has distinct sample ids.
void check_shape(const Expression& expression);

/// Whether a sample has any value at all.
bool has_values(const Expression& expression, std::size_t sample);

/// The rows in the byte order of their ids; equal ids by their values, in the order of sample ids.
std::vector<std::uint32_t> canonical_rows(const Expression& expression);

/// A distinct id for each row of `order`: the second TP53 is TP53#2, unless a row has that name.
std::vector<std::string> distinct_ids(const Expression& expression,
                                      std::span<const std::uint32_t> order);

}  // namespace binet
