// Algorithm 1 of the BCM paper, word for word: the whole matrix, one seed at a time, and every sum
// taken afresh in exact integers. It shares no code with the engine.
#pragma once

#include <cstdint>
#include <vector>

#include "binet/data.hpp"

namespace binet::test {

using WeightMatrix = std::vector<std::vector<std::int64_t>>;

WeightMatrix all_weights(const PreparedPair& pair);

struct NaiveBiNet {
  std::vector<std::uint32_t> tumor;
  std::vector<std::uint32_t> stroma;
  double density = 0;
};

std::vector<NaiveBiNet> naive_bcm(const WeightMatrix& weights, int c, int tau, double beta);

}  // namespace binet::test
