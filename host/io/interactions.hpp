#pragma once

#include <span>
#include <vector>

#include "binet/connect.hpp"
#include "io/input_stream.hpp"

namespace binet {

/// A table with two genes on each row, or SIF. The first row is a header, unless
/// it names a gene of another row or of `sets`.
std::vector<Interaction> read_interactions(InputStream& stream, std::span<const GeneSet> sets);

}  // namespace binet
