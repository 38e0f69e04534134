// Small inputs for tests.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/error.hpp"
#include "binet/prepare.hpp"

namespace binet::test {

using Cell = std::function<double(std::size_t row, std::size_t sample)>;

/// Rows g00000, ... and samples s00000, ..., on a log2 scale. Cells are filled in order.
Expression matrix(std::size_t rows, std::size_t samples, const Cell& cell);
Expression matrix(const std::vector<std::vector<double>>& rows);

/// With no variance filter, unless `options` has one.
PreparedPair prepared(Expression tumor, Expression stroma,
                      const PrepareOptions& options = {.variance_filter = 0});

/// Rows that follow one of `factors` shared factors, under noise of the given size.
PreparedPair clustered_pair(unsigned seed, std::size_t tumor_rows, std::size_t stroma_rows,
                            std::size_t samples, std::size_t factors, double noise);

/// The message of the InputError that `work` throws.
template <class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace binet::test
