#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "binet/cohort.hpp"
#include "binet/netsam.hpp"

namespace binet {

struct StoredContrast {
  Contrast contrast;  ///< without its values
  DifferentialNetwork network;

  [[nodiscard]] const std::string& gene(std::size_t position) const {
    return contrast.genes[contrast.differential[position]];
  }
  [[nodiscard]] std::vector<std::string> network_genes() const;
  /// Positions of the 50 genes that a report draws: hubs first, and by GeneRank.
  [[nodiscard]] std::vector<std::uint32_t> top_genes() const;
};

struct StoredNetsam {
  struct Set {
    GeneSet set;
    std::size_t cohort;  ///< from 1; 0 for what all have in common
  };

  std::vector<StoredContrast> cohorts;
  std::vector<Set> hubs;
  std::vector<Set> signatures;
};

/// Throws InputError if the folder is not a result of `netsam`.
StoredNetsam read_netsam(const std::filesystem::path& folder);

}  // namespace binet
