#include "binet/netsam.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "binet/simulate.hpp"
#include "cuda/cuda_backend.hpp"
#include "emulator.hpp"
#include "netsam/evidence.hpp"
#include "netsam/hubs.hpp"
#include "stats/correlation_tail.hpp"
#include "support/data.hpp"
#include "support/naive_boost.hpp"

namespace binet::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

Device cpu_for_networks() { return open_device({.device = "cpu"}, 0); }

TEST(GeneRank, SolvesTheWorkedExample) {
  const std::vector<DifferentialEdge> edges = {{0, 1, 1}, {0, 2, -1}, {0, 3, 1}, {1, 2, 1}};
  const std::vector<GeneTest> tests = {{1}, {-2}, {0.5}, {4}, {3}};
  const std::vector<std::uint32_t> genes = {0, 1, 2, 3, 4};
  EXPECT_THAT(
      gene_rank(edges, tests, genes, 0.5),
      Pointwise(DoubleNear(1e-9), {0.594827586, 0.415517241, 0.265517241, 0.599137931, 0.375}));
  EXPECT_THAT(gene_rank(edges, std::vector<GeneTest>(5), genes, 0.5), testing::Each(0));
}

TEST(StudentTail, DoesNotUnderflow) {
  // R: log10(2) + pt(-t, df, log.p = TRUE) / log(10)
  EXPECT_NEAR(log10_t_tails(-2.5, 11), -1.53008415582, 1e-9);
  EXPECT_NEAR(log10_t_tails(300, 400), -472.22009103826, 1e-7);
  EXPECT_NEAR(log10_t_tails(45, 99998), -437.07721991848, 1e-7);
}

TEST(DifferentialNetwork, KeepsTheEdgesOfOneGroupAndSumsEveryChange) {
  const std::vector<GenePair> cases = {
      {0, 1, 0.5, 0.25, 0.75}, {0, 2, 0.5, 0.5, 1}, {1, 3, 0.125, 0, 0.125}};
  const std::vector<GenePair> controls = {
      {0, 1, 0.25, 0, 0.25}, {0, 2, -0.5, -0.5, 1}, {2, 3, 1, 1, 2}};
  const NetworkDifference difference = subtract_networks(cases, controls, 5);
  EXPECT_THAT(difference.rewiring.amount, ElementsAre(2.5, 0.625, 4, 2.125, 0));
  EXPECT_THAT(difference.rewiring.degree, ElementsAre(1, 1, 1, 1, 0));
  EXPECT_THAT(difference.edges, ElementsAre(testing::FieldsAre(0, 1, 1, 0.75, 0.25),
                                            testing::FieldsAre(2, 3, -1, 0, 2)));
}

TEST(ShuffledLabels, KeepTwinsApartAndReachEveryAssignment) {
  const Groups groups{.cases = 4, .controls = 5, .twins = {{0, 8}, {2, 5}}};
  std::set<std::vector<std::uint32_t>> seen;
  for (std::size_t number = 0; number < 500; ++number) {
    std::vector<std::uint32_t> columns = shuffled_columns(groups, 1, number);
    seen.insert(columns);
    const auto is_case = [&](std::uint32_t c) {
      return std::count(columns.begin(), columns.begin() + 4, c);
    };
    EXPECT_NE(is_case(0), is_case(8));
    EXPECT_NE(is_case(2), is_case(5));
    std::ranges::sort(columns);
    EXPECT_THAT(columns, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
  }
  EXPECT_EQ(seen.size(), 2 * 2 * 10);  // two of the five single samples are cases
}

TEST(Hubs, NeedBothTheDegreeAndTheTest) {
  std::vector<Rewiring> shuffles;
  for (int i = 1; i <= 9; ++i) shuffles.push_back({{1.0 * i, 1.0 * i, 1.0 * i, 0}, {9, 9, 0, 9}});
  NetworkDifference observed;
  observed.rewiring = {{30, 9, 20, 1}, {5, 9, 4, 6}};
  const DifferentialNetwork network =
      find_hubs(observed, shuffles, std::vector{0.9, 1.0, 1.0, 0.1}, {.alpha = 0.1, .top = 1});
  const auto gene = [](double p, bool hub) {
    return testing::AllOf(testing::Field(&NetworkGene::p, p),
                          testing::Field(&NetworkGene::hub, hub),
                          testing::Field(&NetworkGene::signature, false));
  };
  // A tie counts against a gene. One hub leads by GeneRank, and the other by degree.
  EXPECT_THAT(network.genes,
              ElementsAre(gene(0.1, true), gene(0.2, false), gene(0.1, false), gene(0.1, true)));
  EXPECT_DOUBLE_EQ(network.expected_hubs, 2.0 / 9);
  EXPECT_EQ(network.genes[0].shuffled_mean, 5);
  EXPECT_EQ(network.genes[0].shuffled_p99, 9);
}

TEST(NormalScores, HangOnRanksAloneInShortAndLongRows) {
  for (const std::size_t samples : {13, 600}) {
    const auto scores = [&](double power) {
      Progress silent;
      const Cell cell = [&](std::size_t row, std::size_t i) {
        return std::pow(static_cast<double>((i * (row + 3)) % 7), power) / 10;
      };
      return normal_scores(prepare_network(matrix(3, samples, cell), silent).profiles);
    };
    const Profiles straight = scores(1);
    EXPECT_EQ(straight.values, scores(3).values);
    EXPECT_EQ(straight.row(0)[1], straight.row(0)[8]);
    EXPECT_LT(straight.row(0)[1], straight.row(0)[2]);
  }
}

TEST(LearnNetwork, EveryLearnerJoinsTwoCopiesOfAGeneFirst) {
  NetworkInput input{.profiles = network_profiles(40, 12, 2)};
  std::copy_n(input.profiles.row(5), 12, input.profiles.row(39));
  Progress silent;
  for (const Learner learner : {Learner::boost, Learner::lasso, Learner::correlation}) {
    for (const EdgeScore score : {EdgeScore::evidence, EdgeScore::coefficients}) {
      const Network network = learn_network(
          input, {.learner = learner, .boost = {.step_size = 1}, .score = score, .all_pairs = true},
          cpu_for_networks(), silent);
      ASSERT_EQ(network.pairs.size(), 780);
      for (const GenePair& pair : network.pairs) ASSERT_TRUE(std::isfinite(pair.score));
      const auto copies = std::ranges::max_element(network.pairs, {}, &GenePair::r);
      EXPECT_EQ(std::pair(copies->a, copies->b), std::pair(5U, 39U));
      EXPECT_TRUE(copies->edge());
    }
  }
}

TEST(LearnNetwork, AGpuWithLittleMemoryTakesTheGramMatrixInTiles) {
  const NetworkInput input{.profiles = network_profiles(150, 20, 4)};
  const auto scores = [&](const Device& device) {
    Progress silent;
    std::vector<double> all;
    for (const GenePair& pair : learn_network(input, {.boost = {.steps = 3}}, device, silent).pairs)
      all.insert(all.end(), {pair.score, pair.beta_ab, pair.r});
    return all;
  };
  const emulator::MemoryLimit limit(300 << 10);
  const Device gpu{.backend = cuda::open_backend(0)};
  EXPECT_EQ(scores(gpu), scores(cpu_for_networks()));
  EXPECT_THROW(gpu.backend->boost_capacity(200, 20), std::runtime_error);
}

TEST(Evaluate, SharesTiesAndPutsUnrankedPairsLast) {
  // Of 10 pairs, three are true: one first, one in a tie with a false one, and one not ranked.
  const Accuracy accuracy = evaluate({{1, 0, 3}, {0, 1, 0}, {2, 2, 9}, {0, 2, 2}, {3, 0, 2}},
                                     {{0, 1}, {1, 0}, {0, 3}, {3, 4}, {4, 4}}, 5);
  EXPECT_DOUBLE_EQ(accuracy.aupr, (1 + (2.0 / 3) + 0.3) / 3);
  EXPECT_DOUBLE_EQ(accuracy.auroc, (7 + 6.5 + 3) / 21);
  EXPECT_THAT(refusal([] { evaluate({}, {{1, 1}}, 3); }), HasSubstr("0 of the 3 pairs"));
}

TEST(Netsam, IntersectsCohortsWhateverTheLetterCase) {
  const SimulatedNetwork data = simulate_network(
      {.genes = 30, .samples = 60, .hubs = 1, .correlation = 0.8, .differential = 1});
  Expression lower = data.expression;
  for (std::string& gene : lower.rows) gene[0] = 'g';
  lower.values[7] = NAN;
  Progress silent;
  const std::vector contrasts = {
      prepare_contrast({data.expression}, {.name = "A", .cases = "case=1"}, silent),
      prepare_contrast({lower}, {.name = "B", .cases = "group=control"}, silent)};
  const std::string hub = data.expression.rows[data.rewired[0].regulator];
  const NetsamResult result = netsam(contrasts,
                                     {.boost = {.steps = 30},
                                      .permutations = 19,
                                      .alpha = 0.05,
                                      .reference = {hub},
                                      .list_size = 30,
                                      .resamples = 2},
                                     cpu_for_networks(), silent);
  EXPECT_THAT(result.common_hubs, testing::Contains(hub));
  EXPECT_THAT(result.common_signature, testing::Contains(hub));
  EXPECT_EQ(result.networks[1].rankings[1].overlaps.back().genes, 1);
}

}  // namespace
}  // namespace binet::test
