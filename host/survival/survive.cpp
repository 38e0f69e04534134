#include "binet/survive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/require.hpp"
#include "core/wording.hpp"
#include "stats/tails.hpp"
#include "survival/bootstrap.hpp"
#include "survival/compare.hpp"
#include "survival/nulls.hpp"
#include "survival/sets.hpp"
#include "survival/split_runner.hpp"
#include "survival/validation.hpp"

namespace binet {

/// What a test has once its patients are split.
template <class Archive>
void serialize(Archive& archive, SurvivalTest& test) {
  Comparison& groups = test.groups;
  archive(test.genes_found, test.high_risk, test.cost, groups.n_high, groups.n_low, groups.chi2,
          groups.log10_p, groups.log10_lr_p, groups.hazard_ratio, groups.hr_low, groups.hr_high,
          test.adjusted_hr, test.log10_adjusted_p, test.note);
}

namespace {

/// The group with more events than expected; with a tie, the one that lacks the first patient.
std::vector<std::uint32_t> high_risk_group(const Split& split, std::size_t patients) {
  std::vector<std::uint32_t> group = split.group;
  if (split.log_rank.excess >= 0) return group;
  for (std::uint32_t& word : group) word = ~word;
  group.back() &= UINT32_MAX >> ((32 * group.size()) - patients);
  return group;
}

void test_sets(const Cohort& cohort, const MatchedSets& matched, const SurviveOptions& options,
               SplitRunner& runner, CohortScreen& screen) {
  std::vector<std::size_t> testable;
  std::size_t genes = 0;
  for (const MatchedSet& set : matched.sets) {
    if (set.obstacle.empty()) {
      testable.push_back(screen.tests.size());
      genes += set.rows.size();
    }
    screen.tests.emplace_back().genes_found = set.rows.size();
    screen.tests.back().note = set.obstacle;
  }

  const Adjuster adjuster(cohort);
  runner.run(
      {.stage = "split", .count = testable.size(), .units = genes},
      [&](std::size_t i) {
        const std::vector<std::uint32_t>& rows = matched.sets[testable[i]].rows;
        return SplitTest{
            .genes = rows, .key = key_of(cohort, rows), .replicate = 0, .resample = {}};
      },
      [&](std::size_t i, const Resample& /*none*/, const Split& split) {
        SurvivalTest test = screen.tests[testable[i]];
        if (!split.found()) {
          test.note =
              fmt::format("no split has at least {} patients in each group", options.min_group);
          return test;
        }
        test.high_risk = high_risk_group(split, cohort.patients.size());
        test.cost = runner.real_cost(matched.sets[testable[i]].rows, split.group.data());
        const std::vector<std::uint8_t> members =
            members_of(test.high_risk, cohort.patients.size());
        test.groups = compare_groups(runner.exits(), members, split.log_rank, test.note);
        if (!std::isnan(test.groups.chi2)) adjuster.adjust(members, test);
        return test;
      },
      [&](std::size_t i, SurvivalTest test) { screen.tests[testable[i]] = std::move(test); });
}

void count_hits(const SurviveOptions& options, CohortScreen& screen) {
  std::vector<double> larger_p(screen.tests.size());
  std::ranges::transform(screen.tests, larger_p.begin(),
                         [](const SurvivalTest& test) { return test.groups.log10_larger_p(); });
  const std::vector<double> q = log10_q_values(larger_p);
  for (std::size_t set = 0; set < q.size(); ++set) {
    SurvivalTest& test = screen.tests[set];
    test.log10_q = q[set];
    if (std::isnan(q[set])) continue;
    if (screen.tested++ == 0 || test.groups.chi2 > screen.tests[screen.best_set].groups.chi2)
      screen.best_set = set;
    screen.significant += is_significant(test, options) ? 1 : 0;
    screen.discoveries += q[set] < std::log10(options.alpha) ? 1 : 0;
  }
}

CohortScreen screen_cohort(const Cohort& cohort, const MatchedSets& matched,
                           const SurviveOptions& options, std::size_t memory, const Device& device,
                           Progress& progress) {
  std::vector<bool> wanted(cohort.genes.size());
  std::set<std::size_t> universes;
  std::size_t most_genes = 0;
  for (const MatchedSet& set : matched.sets) {
    if (!set.obstacle.empty()) continue;
    for (const std::uint32_t row : set.rows) wanted[row] = true;
    if (options.random_sets > 0) universes.insert(set.universe);
    most_genes = std::max(most_genes, set.rows.size());
  }
  for (const std::size_t universe : universes) {
    for (const std::uint32_t row : matched.universes[universe]) wanted[row] = true;
  }
  progress.begin("rank", 0);
  SplitRunner runner(cohort, wanted, most_genes, options, memory, device, progress);

  CohortScreen screen;
  test_sets(cohort, matched, options, runner, screen);
  count_hits(options, screen);
  compare_with_random_sets(matched, options, runner, screen);
  bootstrap_hits(cohort, matched, options, runner, screen);
  screen.count_p = count_p_value(runner.exits(), screen, options, device, progress);
  screen.splits = runner.splits_done();
  return screen;
}

/// The training cohort's position, or the number of cohorts if there is none.
std::size_t check_cohorts(std::span<const Cohort> cohorts, const SurviveOptions& options) {
  std::vector<std::string> names;
  for (const Cohort& cohort : cohorts) {
    if (std::ranges::count(names, cohort.name) > 0) {
      throw InputError(
          fmt::format("two cohorts are named {}; give each a name of its own", shown(cohort.name)));
    }
    names.push_back(cohort.name);
  }
  if (options.train.empty()) return cohorts.size();
  const std::size_t training = std::ranges::find(names, options.train) - names.begin();
  if (training == names.size() || names.size() == 1) {
    throw InputError(fmt::format("--train {} must name one of several cohorts, and there are: {}",
                                 shown(options.train), examples(names, 20)));
  }
  for (const Cohort& cohort : cohorts) {
    if (cohort.name != options.train) require_other_patients(cohorts[training], cohort);
  }
  return training;
}

/// What --memory leaves beside the cohorts, the sets and their results.
std::size_t memory_for_splits(std::span<const NamedSet> sets, std::span<const Cohort> cohorts,
                              std::size_t memory) {
  std::size_t held = 0;
  for (const NamedSet& set : sets) held += 80 * set.genes.size();
  std::size_t most_patients = 0;
  for (const Cohort& cohort : cohorts) {
    held += (cohort.values.size() * sizeof(double)) +
            (sets.size() * (512 + (cohort.patients.size() / 8)));
    most_patients = std::max(most_patients, cohort.patients.size());
  }
  held += sets.size() * most_patients;  // while outcomes are shuffled
  if (held > memory)
    throw InputError(
        fmt::format("--memory is too small: the cohorts and sets alone take {}", megabytes(held)));
  return memory - held;
}

}  // namespace

void validate(const SurviveOptions& options) {
  constexpr std::size_t most_draws = 10'000'000;
  require_count("--restarts", options.restarts, 1, 1'000'000);
  require_count("--min-group", options.min_group, 1, max_samples);
  require_count("--random-sets", options.random_sets, 0, most_draws);
  require_count("--bootstrap", options.bootstrap, 0, most_draws);
  require_count("--permutations", options.permutations, 0, most_draws);
  require_value(options.alpha > 0 && options.alpha <= 1, "--alpha", options.alpha, "in (0, 1]");
}

void validate(std::span<const Cohort> cohorts, const SurviveOptions& options) {
  check_cohorts(cohorts, options);
}

double screen_multiply_adds(std::span<const SetCollection> collections,
                            std::span<const Cohort> cohorts, const SurviveOptions& options) {
  // On the CPU, a gene of one patient in one restart takes as long as this many.
  constexpr double per_value = 25;
  std::size_t genes = 0;
  std::set<std::size_t> sizes;
  for (const SetCollection& collection : collections) {
    for (const GeneSet& set : collection.sets) {
      // About a fifth of the sets are resampled.
      genes += (set.genes.size() * (5 + options.bootstrap)) / 5;
      if (sizes.insert(set.genes.size()).second) genes += set.genes.size() * options.random_sets;
    }
  }
  std::size_t patients = 0;
  for (const Cohort& cohort : cohorts) patients += cohort.patients.size();
  return per_value * static_cast<double>(genes) * static_cast<double>(patients * options.restarts);
}

SurviveResult survive(std::span<const SetCollection> collections, std::span<const Cohort> cohorts,
                      const SurviveOptions& options, const Device& device, Progress& progress) {
  validate(options);
  const std::size_t training = check_cohorts(cohorts, options);
  progress.begin("match genes", 0);
  const std::vector<NamedSet> sets = canonical_sets(collections);
  const std::size_t memory = memory_for_splits(sets, cohorts, options.memory);
  std::vector<MatchedSets> matches;
  matches.reserve(cohorts.size());
  for (const Cohort& cohort : cohorts)
    matches.push_back(match_sets(collections, sets, cohort, progress));

  SurviveResult result;
  for (const NamedSet& set : sets)
    result.sets.push_back({.name = set.name,
                           .genes = set.genes.size(),
                           .collection = set.collection,
                           .digest = digest_of(set.genes)});
  for (std::size_t i = 0; i < cohorts.size(); ++i) {
    if (cohorts.size() > 1)
      progress.note(
          fmt::format("testing {}, cohort {} of {}", cohorts[i].name, i + 1, cohorts.size()));
    result.screens.push_back(
        screen_cohort(cohorts[i], matches[i], options, memory, device, progress));
  }
  for (std::size_t i = 0; training < cohorts.size() && i < cohorts.size(); ++i) {
    if (i == training) continue;
    result.screens[i].validations = validate_splits(
        sets, cohorts[training], result.screens[training].tests, cohorts[i], options, progress);
  }
  return result;
}

}  // namespace binet
