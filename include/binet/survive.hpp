#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <span>
#include <string>
#include <vector>

#include "binet/cohort.hpp"
#include "binet/device.hpp"
#include "binet/progress.hpp"

namespace binet {

struct SurviveOptions {
  std::size_t restarts = 100;
  std::size_t min_group = 5;
  double alpha = 0.05;
  std::size_t random_sets = 200;   ///< of each size
  std::size_t bootstrap = 100;     ///< resamples for each test with p < alpha
  std::size_t permutations = 200;  ///< of the outcomes, for a cohort's count of hits
  std::string train;               ///< the cohort whose splits are tried on the others, if any
  std::uint64_t seed = 1;
  std::size_t memory = std::size_t{4} << 30;  ///< bytes of host memory, the cohorts' included
};

/// The high-risk group against the low-risk one. Tails are logarithms, since they can pass 1e-308.
struct Comparison {
  std::size_t n_high = 0;  ///< 0 if there are no groups
  std::size_t n_low = 0;
  double chi2 = not_available;  ///< of the log-rank test
  double log10_p = not_available;
  double log10_lr_p = not_available;  ///< of the Cox likelihood ratio
  double hazard_ratio = not_available;
  double hr_low = not_available;  ///< 95% interval
  double hr_high = not_available;

  /// With a small group the log-rank tail is too light, and so q rests on the larger of the two.
  [[nodiscard]] double log10_larger_p() const { return std::max(log10_p, log10_lr_p); }
};

/// How a split holds up in resamples of its own patients. It is no validation.
struct Stability {
  double significant = not_available;  ///< the share with p < alpha in the same direction
  double hr_low = not_available;       ///< 95% percentile interval
  double hr_high = not_available;
  double agreement = not_available;  ///< the mean share of patients who keep their group
};

/// One gene set in one cohort.
struct SurvivalTest {
  std::size_t genes_found = 0;
  std::vector<std::uint32_t> high_risk;  ///< a bit for each patient, 32 to a word; empty if unsplit
  double cost = not_available;           ///< the patients' city-block distance to their centres
  Comparison groups;
  double log10_q = not_available;
  double adjusted_hr = not_available;
  double log10_adjusted_p = not_available;
  double random_p = not_available;
  std::int32_t random_class = -1;  ///< an index into CohortScreen::random_chi2, if it has draws
  Stability bootstrap;
  std::string note;
};

/// A split of the training cohort, frozen and tried on another.
struct Validation {
  std::size_t genes_shared = 0;
  double concordance = not_available;  ///< Harrell's C of the risk score
  Comparison groups;                   ///< of a positive risk against the rest
  bool as_predicted = false;           ///< that group has more events than expected
  std::string note;
};

struct CohortScreen {
  std::vector<SurvivalTest> tests;      ///< one for each set
  std::vector<Validation> validations;  ///< likewise, if another cohort trains
  /// For each size of set, the log-rank chi-square of its first random sets; NaN for no split.
  std::vector<std::vector<double>> random_chi2;
  std::size_t tested = 0;
  std::size_t significant = 0;                  ///< p < alpha
  std::size_t discoveries = 0;                  ///< q < alpha
  std::size_t best_set = 0;                     ///< with the least p, if any was tested
  double expected_significant = not_available;  ///< from random sets of the same sizes
  double count_p = not_available;               ///< of so many, with shuffled outcomes
  std::size_t splits = 0;                       ///< searched in all, draws and resamples included
};

struct TestedSet {
  std::string name;  ///< distinct: the second set named A is A#2
  std::size_t genes = 0;
  std::size_t collection = 0;
  std::uint64_t digest = 0;  ///< of its genes, by which later stages know it
};

struct SurviveResult {
  std::vector<TestedSet> sets;        ///< by name, with numbers in their order
  std::vector<CohortScreen> screens;  ///< one for each cohort
};

/// Throws InputError if the options make no sense for any data.
void validate(const SurviveOptions& options);

/// Throws InputError if the cohorts' names clash, or if they do not allow options.train.
void validate(std::span<const Cohort> cohorts, const SurviveOptions& options);

/// About the size of a screen, as open_device() takes it.
double screen_multiply_adds(std::span<const SetCollection> collections,
                            std::span<const Cohort> cohorts, const SurviveOptions& options);

/// Splits each cohort in two by each set's genes, and tests whether the groups differ in survival.
SurviveResult survive(std::span<const SetCollection> collections, std::span<const Cohort> cohorts,
                      const SurviveOptions& options, const Device& device, Progress& progress);

}  // namespace binet
