#include "io/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "binet/error.hpp"
#include "common/large_vector.hpp"
#include "core/parallel.hpp"
#include "io/data_set.hpp"
#include "io/hdf5.hpp"
#include "prepare/ordering.hpp"

namespace binet {
namespace {

void swap_axes(Expression& matrix) {
  const std::size_t lines = matrix.rows.size();
  const std::size_t width = matrix.samples.size();
  std::vector<double> values = large_vector<double>(matrix.values.size());
  for_each_part(width, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += 16) {
      for (std::size_t line = 0; line < lines; ++line) {
        for (std::size_t column = first; column < std::min(first + 16, end); ++column) {
          values[(column * lines) + line] = matrix.values[(line * width) + column];
        }
      }
    }
  });
  matrix.values = std::move(values);
  std::swap(matrix.rows, matrix.samples);
}

}  // namespace

Expression read_matrix(InputStream& stream, bool transpose, MatrixAllowance& allowance,
                       Progress& progress) {
  Expression matrix;
  if (stream.starts_with(Hdf5File::magic)) {
    if (!std::filesystem::is_regular_file(stream.name())) {
      throw InputError(fmt::format("{}: HDF5 cannot be read from a pipe", stream.name()));
    }
    matrix = read_data_set(stream.name(), allowance);
  } else {
    matrix = read_matrix_text(stream, allowance, progress);
    if (transpose) {
      allowance.take(matrix.source, matrix.samples.size(), matrix.rows.size() / 2);  // the copy
      swap_axes(matrix);
    }
  }
  check_shape(matrix);
  return matrix;
}

}  // namespace binet
