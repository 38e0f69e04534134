// Calibration: what a screen says when there is nothing to find, and when there is.
#include "binet/survive.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "binet/simulate.hpp"
#include "core/wording.hpp"
#include "prepare/selection.hpp"
#include "stats/tails.hpp"
#include "support/data.hpp"

namespace binet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Cohort cohort_from(const SimulatedCohort& data) {
  Progress silent;
  return prepare_cohort(data.expression, {.time = "time", .event = "event"}, silent);
}

CohortScreen screened(const Cohort& cohort, const std::vector<GeneSet>& sets,
                      const SurviveOptions& options) {
  Progress silent;
  const SetCollection collection{.sets = sets};
  return survive({&collection, 1}, {&cohort, 1}, options, open_device({.device = "cpu"}, 0), silent)
      .screens[0];
}

constexpr std::size_t few_restarts = 5;

TEST(Survive, ShuffledOutcomesGiveFivePercentAndUniformRandomP) {
  const SimulatedCohort data =
      simulate_cohort({.genes = 6000, .samples = 120, .null_sets = 1990, .set_size = 3});
  Cohort cohort = cohort_from(data);
  std::ranges::shuffle(cohort.outcomes, std::mt19937(1));
  const CohortScreen screen =
      screened(cohort, data.sets,
               {.restarts = few_restarts, .random_sets = 3000, .bootstrap = 0, .permutations = 50});
  ASSERT_EQ(screen.tested, 1993);
  EXPECT_NEAR(static_cast<double>(screen.significant) / 1993, 0.05, 0.015);
  EXPECT_NEAR(screen.expected_significant / 1993, 0.05, 0.015);
  EXPECT_EQ(screen.discoveries, 0);
  EXPECT_GT(screen.count_p, 0.02);
  for (const double level : {0.05, 0.25, 0.5, 0.75}) {
    const auto under = std::ranges::count_if(
        screen.tests, [&](const SurvivalTest& test) { return test.random_p <= level; });
    EXPECT_NEAR(static_cast<double>(under) / 1993, level, 0.1 * std::sqrt(level * (1 - level)));
  }
}

TEST(Survive, FindsPlantedSetsAndTheyAreStable) {
  const SimulatedCohort data = simulate_cohort({.planted_sets = 3, .null_sets = 3});
  const CohortScreen screen =
      screened(cohort_from(data), data.sets, {.restarts = 10, .random_sets = 99, .bootstrap = 40});
  for (const SurvivalTest& test : std::span(screen.tests).last(3)) {
    EXPECT_LT(test.log10_q, -4);
    EXPECT_LE(test.random_p, 0.02);
    EXPECT_GT(test.bootstrap.significant, 0.95);
    EXPECT_GT(test.bootstrap.agreement, 0.98);
    EXPECT_GT(test.bootstrap.hr_low, 1.2);
    EXPECT_LT(test.bootstrap.hr_low, test.groups.hazard_ratio);
    EXPECT_GT(test.bootstrap.hr_high, test.groups.hazard_ratio);
  }
  EXPECT_EQ(screen.discoveries, 3);
  EXPECT_LT(screen.count_p, 0.02);
}

TEST(Survive, CopiesOfOneHitCountAsOneUnderShuffling) {
  const SimulatedCohort data = simulate_cohort({.genes = 20, .planted_sets = 1, .null_sets = 0});
  const CohortScreen screen =
      screened(cohort_from(data), std::vector(70, data.sets[0]),
               {.restarts = few_restarts, .random_sets = 0, .bootstrap = 0, .permutations = 2000});
  EXPECT_EQ(screen.significant, 70);
  EXPECT_NEAR(screen.count_p, 0.05, 0.015);
}

TEST(Survive, ALoneOutlierMakesNoHit) {
  const SimulatedCohort data = simulate_cohort(
      {.genes = 10, .samples = 100, .planted_sets = 0, .null_sets = 1, .set_size = 10});
  Cohort cohort = cohort_from(data);
  cohort.outcomes[7] = {.time = 0, .event = true};
  for (std::size_t gene = 0; gene < 10; ++gene) cohort.values[(gene * 100) + 7] += 60;
  SurviveOptions options{.restarts = 500, .random_sets = 0, .bootstrap = 0};
  EXPECT_EQ(screened(cohort, data.sets, options).significant, 0);
  options.min_group = 1;
  EXPECT_GT(screened(cohort, data.sets, options).tests[0].groups.chi2, 50);
}

TEST(Survive, OneWildCellDoesNotBlurTheOtherGenes) {
  const SimulatedCohort data = simulate_cohort(
      {.genes = 12, .samples = 80, .planted_sets = 1, .null_sets = 0, .set_size = 12});
  const auto split_with = [&](double cell) {
    Cohort cohort = cohort_from(data);
    cohort.values[5] = cell;
    return screened(cohort, data.sets, {.random_sets = 0, .bootstrap = 0}).tests[0];
  };
  const SurvivalTest mild = split_with(20);
  const SurvivalTest wild = split_with(99'999);
  EXPECT_EQ(wild.high_risk, mild.high_risk);
  EXPECT_NEAR(wild.cost - mild.cost, 99'979, 1e-6);
}

TEST(Survive, QHoldsItsLevelWithVeryUnequalGroups) {
  // Each gene marks five of 200 patients.
  constexpr std::size_t rounds = 60;
  const SimulatedCohort data = simulate_cohort({.genes = 200,
                                                .samples = 200,
                                                .planted_sets = 0,
                                                .null_sets = 200,
                                                .set_size = 1,
                                                .censoring = 0.6});
  Cohort cohort = cohort_from(data);
  std::mt19937 random(2);
  for (std::size_t gene = 0; gene < 200; ++gene) {
    const std::span<double> row(&cohort.values[gene * 200], 200);
    for (std::size_t p = 0; p < row.size(); ++p) row[p] = p < 5 ? 1 : 0;
    std::ranges::shuffle(row, random);
  }
  std::size_t false_screens = 0;
  std::size_t false_by_log_rank = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    std::ranges::shuffle(cohort.outcomes, random);
    const CohortScreen screen =
        screened(cohort, data.sets, {.random_sets = 0, .bootstrap = 0, .permutations = 0});
    std::vector<double> p(screen.tests.size());
    std::ranges::transform(screen.tests, p.begin(),
                           [](const SurvivalTest& test) { return test.groups.log10_p; });
    false_screens += screen.discoveries > 0 ? 1 : 0;
    false_by_log_rank +=
        std::ranges::any_of(log10_q_values(p), [](double q) { return q < std::log10(0.05); }) ? 1
                                                                                              : 0;
  }
  EXPECT_LE(false_screens, rounds / 10);
  EXPECT_GT(false_by_log_rank, rounds / 3);
}

TEST(Survive, TailsDoNotUnderflow) {
  // From R: pchisq(c(3.84, 1249, 1600), 1, lower.tail = FALSE, log.p = TRUE) / log(10)
  EXPECT_NEAR(log10_chi2_tail(3.84), -1.300652139325, 1e-9);
  EXPECT_NEAR(log10_chi2_tail(1249), -272.863592126788, 1e-9);
  EXPECT_NEAR(log10_chi2_tail(1600), -349.135976463682, 1e-9);
  EXPECT_EQ(probability(-400 + std::log10(4.5), 9), "4.5e-400");
  EXPECT_EQ(probability(-400 - 1e-12, 3), "1e-400");
}

TEST(Survive, SubsetsHaveThreeValuedLogic) {
  const Clinical table{
      .samples = {"a", "b", "c", "d"},
      .columns = {{"er", {"1.0", "0", "", "1"}}, {"kind", {"A & B", "", "x", ""}}}};
  Progress silent;
  const auto verdicts = [&](std::string_view text) {
    return Selection(text, "--subset").evaluate(table, silent);
  };
  EXPECT_THAT(verdicts("er=1 & kind == 'A & B'"), ElementsAre(true, false, false, std::nullopt));
  EXPECT_THAT(verdicts("er<1"), ElementsAre(false, true, std::nullopt, false));
  EXPECT_THAT(verdicts("er>=1&kind!=x"), ElementsAre(true, false, false, std::nullopt));
  for (const char* bad : {"er", "er=", "=1", "er=1 &", "er=1 | er=0", "er=<1"}) {
    EXPECT_THAT(refusal([&] { verdicts(bad); }), HasSubstr("is not a comparison")) << bad;
  }
  EXPECT_THAT(refusal([&] { verdicts("kind<3"); }), HasSubstr("compares numbers"));
}

}  // namespace
}  // namespace binet::test
