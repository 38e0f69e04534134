// The gene sets that commands take: GMT files, plain lists and result folders.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cli/job.hpp"
#include "io/stored_sets.hpp"

namespace binet::cli {

/// Throws InputError if the file has none.
std::vector<GeneSet> read_set_file(const std::string& option, const std::filesystem::path& file,
                                   Job& job);

/// A file's sets have no universe. The genes in `universe`, if it is given, replace every source's.
std::vector<SetSource> read_set_sources(std::span<const std::string> places,
                                        const std::filesystem::path& universe, bool for_enrichment,
                                        Job& job);

std::vector<SetCollection> whole_sets(std::span<const SetSource> sources);

}  // namespace binet::cli
