#pragma once

#include <filesystem>
#include <string>

#include "cli/job.hpp"

namespace binet::cli {

/// Checks a study whole, runs each stage that --out or a broken run does not already hold, and puts
/// the stages' folders and report.html into the job's output. Returns the stages' summaries.
std::string run_study(const std::filesystem::path& file, const Invocation& invocation, Job& job);

/// What the other ranks do meanwhile.
void follow_study(const std::filesystem::path& file, const Invocation& invocation);

}  // namespace binet::cli
