// Works out, from the start of a delimited file, how it was saved.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/fields.hpp"

namespace binet {

struct Layout {
  Dialect dialect;
  std::vector<std::string> header;  ///< a name for each column, the first included
  std::size_t header_line = 0;      ///< counted from 1
  std::string_view body;            ///< what follows the header
  std::size_t lines_before_body = 0;
};

/// Without its BOM. Throws InputError if it is not text.
std::string_view plain_text(std::string_view source, std::string_view text);

/// `text` is whole lines from the start of the file `source`. Throws InputError if it is no table.
Layout find_layout(std::string_view source, std::string_view text, bool multiline);

/// The message for a row of `fields` fields under a header of `columns`.
std::string ragged_row(std::size_t fields, std::size_t columns);

}  // namespace binet
