#pragma once

#include <filesystem>
#include <span>

#include "binet/netsam.hpp"

namespace binet {

/// All that `netsam` writes, apart from run.json.
void write_netsam_results(const std::filesystem::path& folder, std::span<const Contrast> contrasts,
                          const NetsamResult& result);

}  // namespace binet
