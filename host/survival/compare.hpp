// The statistics of two groups of patients.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binet/survive.hpp"
#include "common/log_rank.hpp"

namespace binet {

/// Notes are joined by semicolons, and have no commas, which a table would encode.
void add_note(std::string& notes, std::string_view note);

/// It ends the note of a set that outcomes helped to choose, and the cohorts follow.
inline constexpr std::string_view chosen_note = "chosen after seeing outcomes in ";

/// Whether p < alpha.
bool is_significant(const SurvivalTest& test, const SurviveOptions& options);

/// A byte, 0 or 1, for each patient's bit.
std::vector<std::uint8_t> members_of(std::span<const std::uint32_t> bits, std::size_t patients);

/// `sums` are those of the high-risk group, or of the other.
Comparison compare_groups(std::span<const Exit> exits, std::span<const std::uint8_t> high_risk,
                          const LogRank& sums, std::string& notes);

/// Fits the second Cox model of a test, for a cohort that has covariates.
class Adjuster {
 public:
  explicit Adjuster(const Cohort& cohort);

  void adjust(std::span<const std::uint8_t> high_risk, SurvivalTest& test) const;

 private:
  const Cohort& cohort_;
  std::vector<Exit> exits_;  ///< of the patients who have every covariate, by their position there
};

}  // namespace binet
