// Which columns of a text matrix hold ids, genes and values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "binet/progress.hpp"
#include "io/layout.hpp"

namespace binet {

enum class ColumnRole : std::uint8_t {
  value,
  id,
  spare_id,  ///< stands in for an id that is missing
  gene,
  fact,     ///< about the sample, where samples are in rows
  skipped,  ///< known by its name or its format to be no sample
  words,    ///< no sample by its first cells, so a number further down is an error
};

/// Judges by the header and the first rows. A note names each column that is not what its place
/// suggests. Throws InputError if the ids cannot be told from the values.
std::vector<ColumnRole> find_roles(std::string_view source, const Layout& layout, bool transposed,
                                   Progress& progress);

}  // namespace binet
