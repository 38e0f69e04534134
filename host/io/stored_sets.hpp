#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace binet {

/// Where a result folder keeps its sets. Throws InputError if it has none.
std::filesystem::path sets_file_of(const std::filesystem::path& folder);

/// The genes that entered the analysis of a `mine` folder; none for any other folder.
std::vector<std::string> mined_genes_of(const std::filesystem::path& folder);

}  // namespace binet
