#include "support/data.hpp"

#include <fmt/format.h>

#include <random>

namespace binet::test {

Expression matrix(std::size_t rows, std::size_t samples, const Cell& cell) {
  Expression expression;
  expression.source = "test matrix";
  expression.scale = Scale::log2;
  for (std::size_t i = 0; i < samples; ++i) expression.samples.push_back(fmt::format("s{:05}", i));
  for (std::size_t row = 0; row < rows; ++row) {
    expression.rows.push_back(fmt::format("g{:05}", row));
    for (std::size_t i = 0; i < samples; ++i) expression.values.push_back(cell(row, i));
  }
  return expression;
}

Expression matrix(const std::vector<std::vector<double>>& rows) {
  return matrix(rows.size(), rows[0].size(),
                [&](std::size_t row, std::size_t i) { return rows[row][i]; });
}

PreparedPair prepared(Expression tumor, Expression stroma, const PrepareOptions& options) {
  Progress silent;
  return prepare_pair(std::move(tumor), std::move(stroma), options, silent);
}

PreparedPair clustered_pair(unsigned seed, std::size_t tumor_rows, std::size_t stroma_rows,
                            std::size_t samples, std::size_t factors, double noise) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  const Expression shared =
      matrix(factors, samples, [&](std::size_t, std::size_t) { return normal(random); });
  const Cell cell = [&](std::size_t row, std::size_t i) {
    return shared.row(row % factors)[i] + (noise * normal(random));
  };
  Expression tumor = matrix(tumor_rows, samples, cell);
  return prepared(std::move(tumor), matrix(stroma_rows, samples, cell));
}

}  // namespace binet::test
