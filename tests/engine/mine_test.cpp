#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <random>

#include "backend.hpp"
#include "mining/describe.hpp"
#include "stats/correlation_tail.hpp"
#include "support/data.hpp"
#include "support/mining.hpp"

namespace binet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Device cpu() { return open_device({.device = "cpu"}, 0); }

MineResult mined(const PreparedPair& pair, const MineOptions& options) {
  Progress silent;
  return mine(pair, options, cpu(), silent);
}

TEST(Mine, GivesOneAnswerOnAnyThreadsAndMemory) {
  const PreparedPair pair = clustered_pair(1, 260, 240, 16, 40, 0.9);
  for (const auto& [threads, memory] : {std::pair{1, 1 << 30}, {7, 1 << 30}, {3, 500'000}}) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute([&] {
      const MineOptions options{.beta = 0.75, .memory = static_cast<std::size_t>(memory)};
      EXPECT_GT(expect_naive_binets(pair, options, cpu()).binets.size(), 100);
    });
  }
}

TEST(Mine, OneSeedLeavesNoTraceForTheNext) {
  // Lists that hold only the seeds give loose bounds, which exact sums then pull under zero.
  const PreparedPair pair = clustered_pair(10, 450, 450, 6, 450, 1);
  const Device device = cpu();
  const auto grown_within = [&](std::size_t capacity) {
    const auto kernels = device.backend->load_pair(pair.tumor.profiles, pair.stroma.profiles, 1);
    EdgeFloor floor({.beta = 1, .min_weight = 0.75}, capacity);
    Progress silent;
    kernels->list_edges(floor, silent);
    return kernels->grow(kernels->edges_from(floor.threshold(), capacity).value(),
                         {.c = 36, .tau = 0});
  };
  const std::vector<Members> expected = grown_within(1 << 20);
  EXPECT_GT(expected.size(), 5000);
  EXPECT_TRUE(grown_within(expected.size() + 100) == expected);
}

TEST(Mine, MinWeightReplacesBeta) {
  const PreparedPair pair = clustered_pair(2, 80, 70, 16, 9, 1);
  const MineResult by_beta = mined(pair, {.beta = 0.6});
  const MineResult by_weight = mined(pair, {.beta = 1, .min_weight = by_beta.seeds.threshold});
  EXPECT_EQ(by_weight.seeds.seeds, by_beta.seeds.seeds);
  EXPECT_EQ(by_weight.binets.size(), by_beta.binets.size());

  const MineResult none = mined(pair, {.min_weight = 0.999});
  EXPECT_TRUE(none.binets.empty());
  EXPECT_EQ(none.seeds.strongest.at(0).weight, by_beta.binets[0].seed_weight);
  EXPECT_FALSE(mined(pair, {.min_weight = none.hint.value().min_weight}).binets.empty());
}

TEST(Mine, ExpectsAsManySeedsAsNoiseGives) {
  std::mt19937 random(3);
  std::normal_distribution<double> normal;
  const Cell noise = [&](std::size_t, std::size_t) { return normal(random); };
  Expression tumor = matrix(500, 10, noise);
  const SeedReport seeds =
      mined(prepared(std::move(tumor), matrix(400, 10, noise)), {.min_weight = 0.75}).seeds;
  EXPECT_NEAR(static_cast<double>(seeds.seeds) / seeds.chance_seeds, 1, 0.1);
  // With two degrees of freedom, r is uniform.
  EXPECT_NEAR(correlation_tail(0.7, 2), 0.15, 1e-12);
}

TEST(Mine, RefusesTooManySeedsByTheLimitThatBinds) {
  const PreparedPair pair = clustered_pair(4, 300, 300, 5, 50, 1);
  EXPECT_THAT(refusal([&] { mined(pair, {.max_seeds = 100}); }),
              AllOf(HasSubstr("--beta"), HasSubstr("--max-seeds")));
  EXPECT_THAT(refusal([&] { mined(pair, {.memory = 200'000}); }),
              AllOf(HasSubstr("--beta"), HasSubstr("--memory")));
}

TEST(Mine, GuaranteeHasThePublishedLimit) {
  const GrowthRule rule{.c = 36, .tau = 2};
  double product = 1;
  for (int i = 1; i < 1'000'000; ++i) product *= (i + rule.alpha(i)) / (i + 1);
  EXPECT_NEAR(product * product, 0.5153, 1e-4);
}

TEST(Mine, ABreachOfTheGuaranteeIsAnInternalError) {
  const Expression data = matrix({{1, 2, 3, 4}, {1, 2, 2, 1}});
  std::vector<BiNet> binets = {{.tumor = {0}, .stroma = {0, 1}}};
  EXPECT_THROW(describe_binets(prepared(data, data), {}, binets), std::logic_error);
}

}  // namespace
}  // namespace binet::test
