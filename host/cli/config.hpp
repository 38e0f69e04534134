#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace binet::cli {

/// Sets options from a TOML file, except those that are `given` on the command line. Keys stand at
/// the top or, with priority, in the command's own section. Paths are relative to the file.
/// Returns the options of the items in its lists, as "cohort.1.name" and so on.
Options apply_config(const std::filesystem::path& file, Command& command, const Options& options,
                     const std::set<std::string>& given);

/// A config file with a section for each stage. The keys at its top belong to the whole run.
class StudyFile {
 public:
  /// Throws InputError if it has a section that is not one of `stages`.
  StudyFile(std::filesystem::path file, const std::vector<std::string>& stages);

  /// A stage, as "mine", or one of its keys, as "mine.beta".
  [[nodiscard]] bool has(const std::string& name) const { return sections_.contains(name); }

  /// As apply_config, from the command's own section alone.
  Options apply(Command& command, const Options& options) const;

 private:
  std::filesystem::path file_;
  std::set<std::string> sections_;
};

}  // namespace binet::cli
