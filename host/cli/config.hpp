#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "cli/option.hpp"

namespace binet::cli {

/// Sets options from a TOML file, except those that are `given` on the command line. Keys stand at
/// the top or, with priority, in the command's own section. Paths are relative to the file.
void apply_config(const std::filesystem::path& file, std::string_view command,
                  const Options& options, std::set<std::string> given);

}  // namespace binet::cli
