// Which stages a study file asks for, and what each takes from the earlier ones.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace binet::cli {

struct Stage {
  /// An option that is given the folder of an earlier stage.
  struct Link {
    std::string option;
    std::string stage;
  };

  std::string name;  ///< of its folder
  std::unique_ptr<Command> command;
  Options options;  ///< as the file sets them, with those of its cohorts
  std::vector<Link> links;

  [[nodiscard]] const Option& option(std::string_view option_name) const;
};

/// In the order in which they run. Throws InputError for any section, key or value that is wrong.
std::vector<Stage> plan_study(const std::filesystem::path& file);

}  // namespace binet::cli
