#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "binet/cohort.hpp"
#include "io/input_stream.hpp"

namespace binet {

/// The description of each set that binet writes. It says that names and genes are percent-encoded.
inline constexpr std::string_view own_set_description = "binet";

/// GMT: a name, a description and genes on each line. Or a gene on each line, as one set that is
/// named after the file.
std::vector<GeneSet> read_gene_sets(InputStream& stream);

}  // namespace binet
