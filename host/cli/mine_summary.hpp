// What a user must know before trusting a mining result.
#pragma once

#include <string>

#include "binet/mine.hpp"
#include "io/run_record.hpp"

namespace binet::cli {

std::string mine_summary(const PreparedPair& pair, const MineOptions& options,
                         const MineResult& result);

std::string lowest_betas_line(const ShuffleReport& shuffles);

/// The same figures, for run.json.
Settings mine_figures(const PreparedPair& pair, const MineOptions& options,
                      const MineResult& result);

}  // namespace binet::cli
