// BiNets and macro networks, with the rows that they are made of, in results.h5.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "binet/cohort.hpp"
#include "binet/mine.hpp"
#include "io/stored_table.hpp"

namespace binet {

/// The ids of a pair's rows, samples and genes.
void store_ids(Hdf5File& file, const PreparedPair& pair);

/// The profiles of the rows that stand in a network: enough to weigh any union of them exactly.
void store_profiles(Hdf5File& file, const PreparedPair& pair,
                    std::span<const BiNet* const> networks);

struct StoredNetworks {
  PreparedPair pair;            ///< a row in no network has zeros as its profile
  std::vector<BiNet> networks;  ///< network i has the number i + 1
  ShuffleReport shuffles;
  std::string noun;  ///< "BiNet" or "Macro"

  [[nodiscard]] std::string name(std::size_t index) const {
    return noun + std::to_string(index + 1);
  }
  [[nodiscard]] GeneSet gene_set(std::size_t index) const;
};

enum class WithProfiles : std::uint8_t { no, yes };

/// What store_ids() and store_profiles() wrote.
PreparedPair read_stored_pair(const ResultStore& store, WithProfiles with_profiles);

/// `command` is "mine" or "merge". Throws InputError if the folder is not its result.
StoredNetworks read_networks(const std::filesystem::path& folder, std::string_view command,
                             WithProfiles with_profiles);

/// The correlation of two rows, as it was mined.
double edge_weight(const PreparedPair& pair, std::uint32_t tumor, std::uint32_t stroma);

}  // namespace binet
