#pragma once

#include <array>
#include <string_view>

#include "binet/mine.hpp"
#include "binet/prepare.hpp"
#include "cli/option.hpp"

namespace binet::cli {

/// Those that `mine` and `sweep` share, beyond their input.
inline Options mining_options(PrepareOptions& prepare, MineOptions& mine) {
  static constexpr std::array<std::string_view, 2> sign_names = {"positive", "negative"};
  return {
      choice("sign", prepare.sign, sign_names, "Which correlations count as strong"),
      count("min-genes", mine.min_genes, "Distinct genes that a BiNet needs to be kept"),
      count("max-seeds", mine.max_seeds, "Refuse a job with more seeds than this"),
      count("shuffles", mine.shuffles,
            "Mine so many shuffled pairings too, for false discovery rates"),
  };
}

}  // namespace binet::cli
