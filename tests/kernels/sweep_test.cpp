#include "binet/sweep.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "support/data.hpp"
#include "support/devices.hpp"

namespace binet::test {
namespace {

class Sweep : public OnEachDevice {};
BINET_TEST_ON_EACH_DEVICE(Sweep);

using KeptGenes = std::vector<std::set<std::uint32_t>>;

double best_jaccard(const std::set<std::uint32_t>& genes, const KeptGenes& others) {
  double best = 0;
  for (const auto& other : others) {
    const auto shared = static_cast<double>(
        std::ranges::count_if(genes, [&](std::uint32_t gene) { return other.contains(gene); }));
    best = std::max(best, shared / (static_cast<double>(genes.size() + other.size()) - shared));
  }
  return best;
}

double naive_stability(const std::vector<KeptGenes>& cells, std::size_t cell,
                       std::array<std::size_t, 3> shape) {
  const auto distance = [&](std::size_t other) {
    std::ptrdiff_t steps = 0;
    for (std::size_t a = cell, axis = 3; axis-- > 0; a /= shape.at(axis), other /= shape.at(axis))
      steps +=
          std::abs(std::ptrdiff_t(a % shape.at(axis)) - std::ptrdiff_t(other % shape.at(axis)));
    return steps;
  };
  double sum = 0;
  double count = 0;
  for (std::size_t other = 0; other < cells.size(); ++other) {
    if (distance(other) != 1) continue;
    for (const auto& genes : cells[cell]) sum += best_jaccard(genes, cells[other]);
    count += static_cast<double>(cells[cell].size());
  }
  return count == 0 ? -1 : sum / count;
}

void expect_same_binets(const MineResult& found, const MineResult& expected) {
  ASSERT_EQ(found.binets.size(), expected.binets.size());
  EXPECT_EQ(found.seeds.seeds, expected.seeds.seeds);
  for (std::size_t i = 0; i < expected.binets.size(); ++i) {
    ASSERT_EQ(found.binets[i].tumor, expected.binets[i].tumor);
    ASSERT_EQ(found.binets[i].stroma, expected.binets[i].stroma);
    if (!expected.binets[i].kept) continue;
    ASSERT_EQ(found.binets[i].fdr, expected.binets[i].fdr);
  }
}

TEST_P(Sweep, EachCellEqualsItsOwnRun) {
  const bool emulated = GetParam().starts_with("cuda");
  const PreparedPair pair =
      emulated ? clustered_pair(3, 30, 27, 10, 5, 1) : clustered_pair(3, 90, 83, 12, 11, 1);
  const SweepOptions options{.c = {400, 1, 36, 36},
                             .tau = {0, 2.5, 30},
                             .beta = {0.99, 0.7, 0.85},
                             .mine = {.min_genes = 4, .shuffles = 1}};
  Progress silent;
  const SweepResult result = sweep(pair, {}, options, device(), silent);
  ASSERT_EQ(result.cells.size(), 27);

  std::vector<KeptGenes> kept;
  for (const SweepCell& cell : result.cells) {
    MineOptions alone = options.mine;
    std::tie(alone.c, alone.tau, alone.beta) = std::tie(cell.c, cell.tau, cell.beta);
    const MineResult expected = mine(pair, alone, open_device({.device = "cpu"}, 0), silent);
    expect_same_binets(mined_cell(pair, result, kept.size(), options.mine), expected);
    kept.emplace_back();
    for (const BiNet& binet : expected.binets) {
      if (binet.kept) kept.back().emplace_back(binet.genes.begin(), binet.genes.end());
    }
    EXPECT_EQ(cell.kept, kept.back().size());
  }
  EXPECT_GT(result.distinct_sets, 10);
  for (std::size_t cell = 0; cell < kept.size(); ++cell) {
    const double found = result.cells[cell].stability;
    EXPECT_NEAR(std::isnan(found) ? -1 : found, naive_stability(kept, cell, {3, 3, 3}), 1e-12)
        << cell;
  }
}

}  // namespace
}  // namespace binet::test
