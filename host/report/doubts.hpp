// When a result may be chance. Summaries and the report draw the same lines.
#pragma once

#include <cstddef>

#include "binet/mine.hpp"

namespace binet {

/// The counts of single shuffles vary widely.
inline constexpr std::size_t enough_shuffles = 20;

inline bool rests_on_one_patient(const BiNet& network) {
  return network.kept && network.top_sample_share > 0.5;
}

/// How many of the seeds chance explains, in words; null if few.
inline const char* seeds_by_chance(double seeds, double chance_seeds) {
  if (seeds == 0 || 4 * chance_seeds < seeds) return nullptr;
  return 2 * chance_seeds >= seeds ? "most or all" : "many";
}

inline bool shuffles_give_as_many(std::size_t discoveries, double count_p, double alpha) {
  return discoveries == 0 && count_p >= alpha;
}

inline bool random_sets_give_half(std::size_t significant, double expected) {
  return significant > 0 && 2 * expected >= static_cast<double>(significant);
}

}  // namespace binet
