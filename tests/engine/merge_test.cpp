#include "binet/merge.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "support/data.hpp"

namespace binet::test {
namespace {

struct Block {
  std::set<std::uint32_t> tumor;
  std::set<std::uint32_t> stroma;
  std::vector<std::uint32_t> members;
  std::uint32_t node;
};

Block united(Block a, const Block& b) {
  a.tumor.insert(b.tumor.begin(), b.tumor.end());
  a.stroma.insert(b.stroma.begin(), b.stroma.end());
  a.members.insert(a.members.end(), b.members.begin(), b.members.end());
  std::ranges::sort(a.members);
  return a;
}

/// Every pair at every step, and every edge of each union.
class NaiveMerge {
 public:
  NaiveMerge(const PreparedPair& pair, std::span<const BiNet> binets, double floor) {
    for (std::size_t x = 0; x < pair.tumor.ids.size(); ++x) {
      std::vector<std::int64_t>& row = weights_.emplace_back(pair.stroma.ids.size());
      for (std::size_t y = 0; y < row.size(); ++y) {
        for (std::size_t i = 0; i < pair.tumor.samples.size(); ++i)
          row[y] += std::int64_t{pair.tumor.profiles.row(x)[i]} * pair.stroma.profiles.row(y)[i];
      }
    }
    std::vector<Block> blocks;
    for (const BiNet& binet : binets) {
      const auto id = static_cast<std::uint32_t>(blocks.size());
      blocks.push_back({{binet.tumor.begin(), binet.tumor.end()},
                        {binet.stroma.begin(), binet.stroma.end()},
                        {id},
                        id});
    }
    while (blocks.size() > 1) {
      const auto [best, a, b] = densest(blocks);
      if (best < floor && macros.empty()) macros = blocks;
      joins.push_back({blocks[a].node, blocks[b].node, best});
      blocks[a] = united(blocks[a], blocks[b]);
      blocks[a].node = binets.size() + joins.size() - 1;
      blocks.erase(blocks.begin() + static_cast<std::ptrdiff_t>(b));
    }
    if (macros.empty()) macros = blocks;
  }

  [[nodiscard]] double density(const Block& block) const {
    std::int64_t total = 0;
    for (const std::uint32_t x : block.tumor) {
      for (const std::uint32_t y : block.stroma) total += weights_[x][y];
    }
    return std::min(1.0, static_cast<double>(total) / 0x1p48 /
                             static_cast<double>(block.tumor.size() * block.stroma.size()));
  }

  std::vector<Block> macros;
  std::vector<Join> joins;

 private:
  [[nodiscard]] std::tuple<double, std::size_t, std::size_t> densest(
      const std::vector<Block>& blocks) {
    std::tuple<double, std::size_t, std::size_t> best(-2, 0, 0);
    for (std::size_t a = 0; a < blocks.size(); ++a) {
      for (std::size_t b = a + 1; b < blocks.size(); ++b) {
        const auto [known, fresh] = seen_.try_emplace({blocks[a].node, blocks[b].node});
        if (fresh) known->second = density(united(blocks[a], blocks[b]));
        if (known->second > std::get<0>(best)) best = {known->second, a, b};
      }
    }
    return best;
  }

  std::vector<std::vector<std::int64_t>> weights_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> seen_;
};

/// Few rows make many overlaps, subsets and repeats.
std::vector<BiNet> random_blocks(unsigned seed, std::size_t count, std::uint32_t rows,
                                 std::uint32_t most) {
  std::mt19937 random(seed);
  const auto some_rows = [&] {
    std::vector<std::uint32_t> all(rows);
    std::iota(all.begin(), all.end(), 0);
    std::ranges::shuffle(all, random);
    all.resize(1 + (random() % most));
    return all;
  };
  std::vector<BiNet> blocks(count);
  for (BiNet& block : blocks) {
    block.tumor = some_rows();
    block.stroma = some_rows();
  }
  return blocks;
}

void expect_naive_merge(const PreparedPair& pair, std::span<const BiNet> binets, double floor) {
  Progress silent;
  const MergeResult result = merge(pair, binets, {.density = floor}, silent);
  const NaiveMerge expected(pair, binets, floor);
  ASSERT_EQ(result.joins.size(), expected.joins.size());
  for (std::size_t i = 0; i < expected.joins.size(); ++i) {
    ASSERT_EQ(result.joins[i].left, expected.joins[i].left) << "join " << i;
    ASSERT_EQ(result.joins[i].right, expected.joins[i].right) << "join " << i;
    ASSERT_NEAR(result.joins[i].density, expected.joins[i].density, 1e-12);
  }
  ASSERT_EQ(result.macros.size(), expected.macros.size());
  for (std::size_t i = 0; i < expected.macros.size(); ++i) {
    EXPECT_EQ(result.macros[i].members, expected.macros[i].members);
    EXPECT_EQ(result.macros[i].node, expected.macros[i].node);
    EXPECT_THAT(result.macros[i].tumor, testing::ElementsAreArray(expected.macros[i].tumor));
    EXPECT_THAT(result.macros[i].stroma, testing::ElementsAreArray(expected.macros[i].stroma));
    EXPECT_NEAR(result.macros[i].density, expected.density(expected.macros[i]), 1e-12);
  }
}

TEST(Merge, EqualsTheNaiveAlgorithmOnMinedBiNets) {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    const PreparedPair pair = clustered_pair(seed, 90, 80, 5 + (7 * seed), 9, 0.9);
    Progress silent;
    std::vector<BiNet> binets =
        mine(pair, {.beta = 0.6}, open_device({.device = "cpu"}, 0), silent).binets;
    ASSERT_GT(binets.size(), 40);
    binets.resize(std::min<std::size_t>(binets.size(), 110));
    expect_naive_merge(pair, binets, 0.3);
  }
}

TEST(Merge, BreaksTiesAsTheNaiveAlgorithmDoes) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    const std::uint32_t rows = 2 * seed;
    expect_naive_merge(clustered_pair(seed, rows, rows, 9, 2, 0.7),
                       random_blocks(seed, 90, rows, 1 + seed), 0.2);
  }
}

TEST(Merge, TakesNoBiNetOrOne) {
  const PreparedPair pair = clustered_pair(1, 9, 9, 9, 2, 0.7);
  for (const std::size_t count : {0, 1, 2})
    expect_naive_merge(pair, random_blocks(1, count, 9, 4), 0.9);
}

TEST(Merge, RefusesWhatDoesNotFit) {
  const PreparedPair pair = clustered_pair(1, 9, 9, 9, 2, 0.7);
  Progress silent;
  EXPECT_THAT(refusal([&] { merge(pair, random_blocks(1, 50, 9, 4), {.memory = 9999}, silent); }),
              testing::HasSubstr("--memory"));
}

}  // namespace
}  // namespace binet::test
