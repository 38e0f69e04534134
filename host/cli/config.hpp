#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "cli/command.hpp"

namespace binet::cli {

/// Sets options from a TOML file, except those that are `given` on the command line. Keys stand at
/// the top or, with priority, in the command's own section. Paths are relative to the file.
/// Returns the resolved options of the items in its lists, as "cohort.1.name" and so on.
Settings apply_config(const std::filesystem::path& file, Command& command, const Options& options,
                      const std::set<std::string>& given);

}  // namespace binet::cli
