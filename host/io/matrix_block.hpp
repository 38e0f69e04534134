// Parses some whole lines of a text matrix, apart from all others.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/fields.hpp"
#include "io/matrix_columns.hpp"
#include "io/symbols.hpp"

namespace binet {

/// The rows of a matrix, in whatever format surrounds them.
struct MatrixTable {
  Dialect dialect;
  std::vector<std::string> header;
  std::vector<ColumnRole> roles;  ///< one for each name of the header
  std::size_t header_line = 0;
  bool transposed = false;         ///< each line is a sample
  std::string_view end_mark = {};  ///< the line that must close the table, in lower case
};

/// Only the stage that sees blocks in order can place an error in the file, and so it reports the
/// first.
struct MatrixBlock {
  std::string text;
  std::vector<std::string> ids;
  std::vector<std::string> genes;  ///< one for each id, or none
  std::vector<std::string> facts;  ///< row by row
  std::vector<double> values;
  DateSymbols dates;
  std::size_t lines = 0;  ///< before the error, if there is one
  bool ended = false;     ///< at the end mark
  std::string error;
};

/// Fills the block from its text, and keeps its buffers.
void parse_block(const MatrixTable& table, MatrixBlock& block);

}  // namespace binet
