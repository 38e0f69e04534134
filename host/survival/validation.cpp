#include "survival/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "binet/error.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "prepare/genes.hpp"
#include "stats/exits.hpp"
#include "stats/rows.hpp"
#include "survival/compare.hpp"

namespace binet {
namespace {

std::vector<double> standardised(std::span<const double> values) {
  std::vector<double> scores(values.begin(), values.end());
  centre(scores);
  const double deviation =
      std::sqrt(inner_product(scores, scores) / static_cast<double>(scores.size() - 1));
  for (double& score : scores) score /= deviation;
  return scores;
}

/// Adds one gene's part of each patient's distance to the low-risk centre less that to the
/// high-risk one.
void add_gene(std::span<const double> trained, std::span<const std::uint32_t> high_risk,
              std::span<const double> values, std::span<double> risks) {
  std::array<std::vector<double>, 2> groups;
  const std::vector<double> trained_scores = standardised(trained);
  for (std::uint32_t p = 0; p < trained_scores.size(); ++p)
    groups.at(bit_of(high_risk.data(), p)).push_back(trained_scores[p]);
  const double low = median(groups[0]);
  const double high = median(groups[1]);
  const std::vector<double> scores = standardised(values);
  for (std::size_t p = 0; p < risks.size(); ++p) {
    // Beyond the centres the difference is constant. The clamp keeps such ties exact.
    const double score = std::clamp(scores[p], std::min(low, high), std::max(low, high));
    risks[p] += std::abs(score - low) - std::abs(score - high);
  }
}

Validation validate_split(const NamedSet& set, const Cohort& training, const SurvivalTest& split,
                          const Cohort& other, std::span<const Exit> exits, std::size_t min_group) {
  Validation result;
  std::vector<double> risks(other.patients.size());
  for (const std::uint32_t row : measured_rows(training, set.genes)) {
    for (const std::uint32_t shared : measured_rows(other, {&training.genes[row], 1})) {
      ++result.genes_shared;
      if (!split.high_risk.empty())
        add_gene(training.row(row), split.high_risk, other.row(shared), risks);
    }
  }
  result.note = std::isnan(split.groups.chi2)
                    ? "not tested in the training cohort"
                    : coverage_obstacle(result.genes_shared, set.genes.size(), other);
  if (!result.note.empty()) return result;
  result.concordance = concordance(exits, risks);

  std::vector<std::uint32_t> group(word_count(risks.size()));
  std::size_t high = 0;
  for (std::size_t p = 0; p < risks.size(); ++p) {
    group[p / 32] |= (risks[p] > 0 ? 1U : 0U) << (p % 32);
    high += risks[p] > 0 ? 1 : 0;
  }
  if (std::min(high, risks.size() - high) < min_group) {
    result.groups = {.n_high = high, .n_low = risks.size() - high};
    result.note = "a group is under --min-group";
    return result;
  }
  const LogRank sums = log_rank(exits.data(), exits.size(), group.data(), nullptr);
  result.groups = compare_groups(exits, members_of(group, risks.size()), sums, result.note);
  result.as_predicted = sums.excess > 0;
  return result;
}

}  // namespace

void require_other_patients(const Cohort& training, const Cohort& other) {
  std::vector<std::string> shared;
  std::ranges::set_intersection(training.patients, other.patients, std::back_inserter(shared));
  if (shared.empty()) return;
  throw InputError(
      fmt::format("--train: {} shares {} with {} ({}), and so cannot validate it. Remove it, or "
                  "run it without --train",
                  shown(other.name), counted(shared.size(), "sample"), shown(training.name),
                  examples(shared, 3)));
}

std::vector<Validation> validate_splits(std::span<const NamedSet> sets, const Cohort& training,
                                        std::span<const SurvivalTest> splits, const Cohort& other,
                                        const SurviveOptions& options, Progress& progress) {
  progress.begin("validate", sets.size());
  const std::vector<Exit> exits = exits_of(other.outcomes);
  std::vector<Validation> results(sets.size());
  for_each_part(sets.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      results[i] = validate_split(sets[i], training, splits[i], other, exits, options.min_group);
      progress.advance(1);
    }
  });
  return results;
}

}  // namespace binet
