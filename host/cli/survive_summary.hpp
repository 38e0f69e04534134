#pragma once

#include <span>
#include <string>

#include "binet/survive.hpp"

namespace binet::cli {

/// A line for each cohort: its count of hits, beside what chance would give.
std::string survive_summary(std::span<const Cohort> cohorts, const SurviveOptions& options,
                            const SurviveResult& result);

}  // namespace binet::cli
