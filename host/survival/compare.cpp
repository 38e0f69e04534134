#include "survival/compare.hpp"

#include <algorithm>
#include <cmath>

#include "stats/cox.hpp"
#include "stats/exits.hpp"
#include "stats/tails.hpp"

namespace binet {

void add_note(std::string& notes, std::string_view note) {
  (notes += notes.empty() ? "" : "; ") += note;
}

bool is_significant(const SurvivalTest& test, const SurviveOptions& options) {
  return test.groups.log10_p < std::log10(options.alpha);
}

std::vector<std::uint8_t> members_of(std::span<const std::uint32_t> bits, std::size_t patients) {
  std::vector<std::uint8_t> members(patients);
  for (std::uint32_t p = 0; p < patients; ++p) members[p] = bit_of(bits.data(), p);
  return members;
}

Comparison compare_groups(std::span<const Exit> exits, std::span<const std::uint8_t> high_risk,
                          const LogRank& sums, std::string& notes) {
  constexpr double z_975 = 1.959963984540054;
  Comparison result;
  result.n_high = std::ranges::count(high_risk, 1);
  result.n_low = high_risk.size() - result.n_high;
  const CoxFit fit = fit_cox(exits, high_risk);
  if (!sums.defined() || fit.state == CoxFit::State::singular) {
    add_note(notes, "no event tells the groups apart while both are at risk");
    return result;
  }
  result.chi2 = sums.chi2();
  result.log10_p = log10_chi2_tail(result.chi2);
  result.log10_lr_p = log10_chi2_tail(fit.likelihood_ratio);
  if (fit.state == CoxFit::State::diverged) {
    add_note(notes, "the hazard ratio diverges: one group has no event while the other is at risk");
    return result;
  }
  result.hazard_ratio = std::exp(fit.log_hazard_ratio);
  result.hr_low = std::exp(fit.log_hazard_ratio - (z_975 * fit.standard_error));
  result.hr_high = std::exp(fit.log_hazard_ratio + (z_975 * fit.standard_error));
  return result;
}

Adjuster::Adjuster(const Cohort& cohort) : cohort_(cohort) {
  std::vector<Outcome> outcomes(cohort.adjusted_patients.size());
  std::ranges::transform(cohort.adjusted_patients, outcomes.begin(),
                         [&](std::uint32_t p) { return cohort.outcomes[p]; });
  exits_ = exits_of(outcomes);
}

void Adjuster::adjust(std::span<const std::uint8_t> high_risk, SurvivalTest& test) const {
  if (exits_.empty()) return;
  std::vector<std::uint8_t> members(exits_.size());
  std::ranges::transform(cohort_.adjusted_patients, members.begin(),
                         [&](std::uint32_t p) { return high_risk[p]; });
  const CoxFit fit = fit_cox(exits_, members, cohort_.adjustment_terms);
  if (fit.state != CoxFit::State::converged) {
    return add_note(test.note, fit.state == CoxFit::State::diverged
                                   ? "the adjusted hazard ratio diverges"
                                   : "the covariates leave nothing of the split to test");
  }
  const double z = fit.log_hazard_ratio / fit.standard_error;
  test.adjusted_hr = std::exp(fit.log_hazard_ratio);
  test.log10_adjusted_p = log10_chi2_tail(z * z);
}

}  // namespace binet
