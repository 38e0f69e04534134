#pragma once

#include <string>

#include "binet/data.hpp"

namespace binet::cli {

/// What was understood of a matrix, a line for each fact: its ids, values and clinical columns.
std::string describe_matrix(const Expression& matrix);

/// How many of the matrix's samples have a clinical row.
std::size_t samples_with_facts(const Expression& matrix);

}  // namespace binet::cli
