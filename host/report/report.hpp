#pragma once

#include <filesystem>
#include <string>

namespace binet {

/// Writes one self-contained page for a result folder, or for a folder of a study's stages.
void write_report(const std::filesystem::path& folder, const std::string& title,
                  const std::filesystem::path& page);

}  // namespace binet
