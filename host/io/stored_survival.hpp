#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "binet/survive.hpp"

namespace binet {

struct StoredSurvival {
  std::filesystem::path folder;
  std::vector<Cohort> cohorts;  ///< their names, patients and outcomes only
  SurviveResult result;
  double alpha = 0;
  std::string train;

  std::multimap<std::string, std::size_t> positions;  ///< of the sets, by the names they came with

  /// Where the set stands among those tested, if it does. Throws InputError if only other sets were
  /// tested under its name.
  [[nodiscard]] std::optional<std::size_t> find(const GeneSet& set) const;
};

/// Throws InputError if the folder is not a result of `survive`.
StoredSurvival read_survival(const std::filesystem::path& folder);

}  // namespace binet
