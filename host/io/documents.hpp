// The single files that binet writes for other programs: reports and exported networks.
#pragma once

#include <filesystem>
#include <string_view>

namespace binet {

inline constexpr std::string_view report_name = "report.html";

/// It stands near the start of each HTML and XML file.
inline constexpr std::string_view document_mark = "<!-- Written by binet. -->";

/// Whether a file starts as one of binet's documents does, so that --force may replace it.
bool is_own_document(const std::filesystem::path& file);

}  // namespace binet
