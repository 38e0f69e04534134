#pragma once

#include <cstddef>

#include "io/text_table.hpp"

namespace binet {

struct PairColumns {
  std::size_t a;
  std::size_t b;
};

/// Where a table of edges has its two genes: under the usual names, or else first. Throws
/// InputError if those columns hold scores or the kinds of the edges.
PairColumns gene_pair_columns(const TextTable& table);

}  // namespace binet
