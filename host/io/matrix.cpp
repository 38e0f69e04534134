#include "io/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "binet/error.hpp"
#include "common/large_vector.hpp"
#include "core/parallel.hpp"
#include "io/data_set.hpp"
#include "io/gct.hpp"
#include "io/geo.hpp"
#include "io/h5ad.hpp"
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

Expression read_hdf5_matrix(const std::string& path, MatrixAllowance& allowance,
                            Progress& progress) {
  if (!std::filesystem::is_regular_file(path))
    throw InputError(fmt::format("{}: HDF5 cannot be read from a pipe", path));
  if (std::ifstream(path).peek() != static_cast<unsigned char>(Hdf5File::magic[0]))
    throw InputError(fmt::format("{} is an HDF5 file inside gzip. Unpack it first", path));
  if (const Hdf5File file(path); is_h5ad(file)) return read_h5ad(file, allowance, progress);
  return read_data_set(path, allowance);
}

Expression read_text_formats(InputStream& stream, bool transpose, MatrixAllowance& allowance,
                             Progress& progress) {
  const bool geo = is_geo(stream.start());
  const bool gct = is_gct(stream.start());
  LineReader lines(stream);
  if (geo || gct) {
    if (transpose)
      progress.note(
          fmt::format("{}: --transpose does not apply to {}, whose samples are in columns",
                      stream.name(), geo ? "a GEO file" : "GCT"));
    return geo ? read_geo_matrix(lines, allowance, progress) : read_gct(lines, allowance, progress);
  }
  Expression matrix = read_matrix_text(lines, transpose, allowance, progress);
  if (transpose) {
    allowance.take(matrix.source, matrix.samples.size(), matrix.rows.size() / 2);  // the copy
    swap_axes(matrix);
  }
  return matrix;
}

}  // namespace

Expression read_matrix(InputStream& stream, bool transpose, MatrixAllowance& allowance,
                       Progress& progress) {
  Expression matrix = stream.starts_with(Hdf5File::magic)
                          ? read_hdf5_matrix(stream.name(), allowance, progress)
                          : read_text_formats(stream, transpose, allowance, progress);
  check_shape(matrix);
  return matrix;
}

}  // namespace binet
