#pragma once

#include <cstddef>

#include "binet/data.hpp"

namespace binet {

/// The bytes that `memory` leaves beside the pair. Throws InputError if they are too few to work.
std::size_t spare_memory(const PreparedPair& pair, std::size_t memory);

/// How mining shares out its memory.
struct MiningBudget {
  MiningBudget(const PreparedPair& pair, std::size_t memory, std::size_t max_seeds);

  /// The bytes left for BiNets beside so many seeds and what the kernels hold.
  [[nodiscard]] std::size_t binet_bytes(std::size_t seed_count, std::size_t held) const;

  std::size_t spare_bytes;
  std::size_t kernel_bytes;  ///< packed profiles, then scratch space for growth
  std::size_t edges;         ///< that may be listed
  std::size_t seeds;         ///< past which the job is refused
};

}  // namespace binet
