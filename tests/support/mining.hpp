#pragma once

#include <gtest/gtest.h>

#include "binet/mine.hpp"
#include "support/naive_bcm.hpp"

namespace binet::test {

/// Mines, compares with the naive algorithm, and returns the result. C and tau are whole numbers.
inline MineResult expect_naive_binets(const PreparedPair& pair, const MineOptions& options,
                                      const Device& device) {
  Progress silent;
  MineResult result = mine(pair, options, device, silent);
  const std::vector<NaiveBiNet> expected = naive_bcm(all_weights(pair), static_cast<int>(options.c),
                                                     static_cast<int>(options.tau), options.beta);
  EXPECT_EQ(result.binets.size(), expected.size());
  for (std::size_t i = 0;
       i < std::min(expected.size(), result.binets.size()) && !testing::Test::HasFailure(); ++i) {
    EXPECT_EQ(result.binets[i].tumor, expected[i].tumor) << "BiNet " << i + 1;
    EXPECT_EQ(result.binets[i].stroma, expected[i].stroma) << "BiNet " << i + 1;
    EXPECT_NEAR(result.binets[i].density, std::min(1.0, expected[i].density), 1e-12);
  }
  return result;
}

}  // namespace binet::test
