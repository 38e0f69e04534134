#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <string_view>

#include "binet/data.hpp"
#include "binet/progress.hpp"
#include "io/input_stream.hpp"
#include "io/line_reader.hpp"
#include "io/matrix_block.hpp"

namespace binet {

/// The memory that the matrices of one job may take between them. Thread-safe.
class MatrixAllowance {
 public:
  explicit MatrixAllowance(std::size_t bytes) : bytes_(bytes) {}

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Accounts for more rows, and for their preparation. Throws InputError once they do not fit.
  void take(std::string_view source, std::size_t rows, std::size_t columns);

 private:
  std::size_t bytes_;
  std::atomic<std::size_t> taken_ = 0;
};

/// Throws InputError if a matrix of this shape is past the limits.
void check_matrix_limits(std::string_view source, std::size_t rows, std::size_t samples);

/// Reads all that is left of `lines` as the rows of `table`, in the file's own orientation.
Expression read_table_rows(LineReader& lines, const MatrixTable& table, MatrixAllowance& allowance,
                           Progress& progress);

/// Reads a delimited matrix: a header of sample ids, then an id and its numbers on each line.
/// If it is `transposed`, its rows are samples, and stay rows.
Expression read_matrix_text(LineReader& lines, bool transposed, MatrixAllowance& allowance,
                            Progress& progress);

/// Tab-separated, with the fewest digits that read back exactly. The ids need no quotes.
void write_matrix_text(const std::filesystem::path& path, const Expression& expression);

}  // namespace binet
