// What `enrich` and `connect` write into their result folders, apart from run.json.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "binet/connect.hpp"
#include "binet/enrich.hpp"

namespace binet {

enum class Side : std::uint8_t { tumor, stroma, both };

/// A set, or one side of it, against each library.
struct EnrichedSet {
  std::string name;
  Side side = Side::both;
  std::span<const Enrichment> tests;
};

void write_enrichment_results(const std::filesystem::path& folder,
                              std::span<const EnrichedSet> sets, std::span<const Library> libraries,
                              std::span<const std::string> genes);

/// Where the connected sets came from, for the tests of the new ones.
struct SetOrigin {
  std::vector<std::string> universe;
  std::string chosen_in;  ///< the cohort whose outcomes chose them, if any
};

/// The two sets that a connector makes: with the whole set, and with its neighbours in the set.
std::array<std::string, 2> connector_set_names(const std::string& set,
                                               const std::string& connector);

void write_connector_results(const std::filesystem::path& folder, const ConnectResult& result,
                             const SetOrigin& origin);

}  // namespace binet
