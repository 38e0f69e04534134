#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/command.hpp"

namespace binet::cli {

/// An axis that has one value may be left out.
struct CellChoice {
  std::optional<double> c;
  std::optional<double> tau;
  std::optional<double> beta;
};

/// Writes one cell of a sweep to --out, as the folder that `mine` would write. Returns its summary.
std::string export_cell(const std::filesystem::path& folder, const CellChoice& choice,
                        const Invocation& invocation);

}  // namespace binet::cli
