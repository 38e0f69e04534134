// What `connect` writes into its result folder, apart from run.json.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "binet/connect.hpp"

namespace binet {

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
