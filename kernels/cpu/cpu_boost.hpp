#pragma once

#include <cstddef>
#include <memory>

#include "backend.hpp"

namespace binet::cpu {

struct SimdKernels;

/// A factor that outweighs the rounding of a few float32 operations.
inline constexpr float under_one = 1 - 0x1p-21F;

/// For each gene, lower bounds on 1 / C2: while |b| is under its room, and from there on.
struct CostBounds {
  const float* room;
  const float* staying;
  const float* leaving;
};

/// One round of one network. Rows have `length` values, padding included, and are aligned.
struct BoostRound {
  std::size_t genes;
  std::size_t length;
  std::size_t stride;
  const float* gram;
  float* state;
  bool first;     ///< the state is not yet filled
  bool backward;  ///< every other round starts with the rows that the cache still holds
  CostBounds bounds;
  const PriorTable* prior;
  const Standing* standings;
  const Move* moves;
  Pick* picks;
};

/// As the functions of Backend.
BoostCapacity boost_capacity(std::size_t genes, std::size_t samples);
std::unique_ptr<BoostKernels> open_boost(const SimdKernels& simd, std::size_t genes);

}  // namespace binet::cpu
